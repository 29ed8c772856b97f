"""A seeded random walk over the running app's pages.

After each step the server has logged no error, the boxes on show agree with the address, and the
board's numbers are those of a fresh evaluation with the address's settings. A reload, a restart
and saved work must each bring back what was there.

    python -m tests.walks.pages STEPS [SEED]
"""

import html
import json
import random
import re
import sys
from collections import Counter
from contextlib import closing, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import cutline
from cutline.cli import main
from cutline.data.refusal import Refusal
from cutline.reading import Source
from cutline.session.goals import EARNINGS, GOALS, LIMITS, MORE, TODAY
from cutline.session.samples import SAMPLES
from cutline.settings import OPTIONS, Scope, Settings
from cutline.settings.saved import from_query, to_file
from tests.rig.hosting import streamlit_run
from tests.rig.tab import Tab, options_of
from tests.walks.files import BROKEN, PASTED, RELATED, RIVAL, UNRELATED
from tests.walks.options import few_resamples

PAGES = ("", "", "choose", "choose", "choose", "models", "models", "groups", "over-time")
PAGES += ("probabilities", "share", "calculator")
SMALL_SAMPLES = {f"Sample: {SAMPLES[id].title}": SAMPLES[id] for id in ("spam", "breast-cancer")}
BOXES = {each.label: each.setting for each in (*EARNINGS, *MORE, *LIMITS.values(), TODAY)}
TYPED = {
    "COST": ("5", "40", "£400", "1,200", "6.000", "0"),
    "SHARE": ("60", "80%", "0.9", "10%"),
    "AMOUNT": ("20", "30%"),
    "WORDS": ("allow, check, block",),
    None: ("0.3", "0.6", "50", "high"),
}
VIEWERS_OWN = {name for name, each in OPTIONS.items() if each.scope == Scope.VIEWER}


class Walk:
    def __init__(self, tab, folder, seed):
        self.tab, self.folder, self.random = tab, folder, random.Random(seed)
        self.history, self.counts, self._results, self._logged = [], Counter(), {}, 0
        self.files = {each.name: each.data for each in (*RELATED, *UNRELATED, *BROKEN, RIVAL)}
        self.last_upload = None

    def step(self):
        tab, pick = self.tab, self.random.choice
        before = self.data_name
        moves = [self.turn_page] * 5 + [self.reload, self.restart]
        if before in self.files and tab.page == "" and tab.boards and tab.boards[0][0]["values"]:
            moves += [self.save_and_open] * 10
        if tab.source:
            moves += [self.upload] * (2 if before else 60) + [self.paste]
        moves += [self.use_widget] * 18 * bool(before or not tab.source)
        if 'data-upload="scores"' in tab.html:
            moves += [self.join] * 4
        if tab.boards and tab.boards[0][0]["values"] and before:
            moves += [self.use_board] * 4
        if tab.find("Goal") or tab.find(GOALS["cost"].question):
            moves += [self.change_goal] * 6
        if "data-download=" in tab.html:
            moves += [self.download] * 3
        move = pick(moves)
        self.history.append(move.__name__)
        self.counts[move.__name__] += 1
        move()
        self.check_log()
        if move in (self.upload, self.use_widget) and self.random.random() < 0.15:
            seen = self.data_name, tab.address
            self.history.append("echo")
            tab.echo()
            self.check_log()
            assert (self.data_name, tab.address) == seen, "A late message undid a change"
        self.check_file(before)
        self.check_screen()

    @property
    def data_name(self):
        return self.tab.source

    def chosen(self, among, named=str):
        each = self.random.choice(among)
        self.history[-1] += f" {named(each)!r}"
        return each

    def turn_page(self):
        self.tab.go_to(self.chosen(PAGES))

    def reload(self):
        self.come_back(self.tab.reload)

    def restart(self):
        self.come_back(self.tab.restart)

    def come_back(self, how):
        tab = self.tab

        def work():
            # A page may choose a goal or a group after the snapshot, but the address has those.
            kept = tab.kept or {}
            held = [kept.get(each) and kept[each] | {"settings": 0} for each in ("upload", "draft")]
            held += [kept.get("words"), kept.get("parts")]
            return tab.page, self.data_name, tab.address, held

        before, has_work = work(), tab.kept
        how()
        if has_work and tab.source:
            assert work() == before, f"Work was lost: {before} became {work()}"
            self.counts["returns compared"] += 1

    def save_and_open(self):
        """In another tab, as a colleague would. Every step's check then compares the numbers."""
        tab = self.tab
        page, name, kept = tab.page, self.data_name, tab.kept["upload"]
        threshold = tab.threshold
        tab.go_to("share")
        work = Source("saved.cutline", tab.fetch("Save the work"))
        tab.open(page, "")
        tab.upload(work)
        opened = tab.kept["upload"]
        assert self.data_name == name and opened | {"settings": 0} == kept | {"settings": 0}
        assert tab.threshold == threshold, "Saved work has another threshold"

    def upload(self):
        self.tab.upload(self.chosen((*RELATED * 5, *UNRELATED, *BROKEN), lambda each: each.name))

    def join(self):
        self.tab.upload(self.chosen((RIVAL, RIVAL, RIVAL, BROKEN[0]), lambda f: f.name), "scores")

    def paste(self):
        self.files["pasted cells"] = (text := self.chosen(PASTED)).encode()
        self.tab.paste(text)

    def change_goal(self):
        tab = self.tab
        goal = self.chosen([each for n, each in GOALS.items() if n != "review"], lambda g: g.title)
        tab.set("Goal", goal.title) if tab.find("Goal") else tab.set(goal.question)
        for blank in (each for each in goal.sentence if tab.find(each.label)):
            tab.set(blank.label, self.chosen(TYPED[OPTIONS[blank.setting].metavar]))

    def download(self):
        button = self.chosen(re.findall('data-download="([^"]*)"', self.tab.html))
        assert self.tab.download(html.unescape(button)) in (200, 422)

    def use_board(self):
        stops = _resolved(board := self.tab.board, board["spec"]["controls"][0]["values"])
        said = [("threshold", float(self.random.choice(stops)))] * 4
        said += [("threshold", each) for each in ("0.4", "junk", None)]
        said += [("cases", "fn"), ("narrow", "region=north")]
        self.tab.tell(*self.chosen(said))

    def use_widget(self):
        tab, pick = self.tab, self.random.choice
        usable = [
            (kind, each)
            for kind, each in tab.widgets
            if not (each.disabled or getattr(each, "form_id", ""))
        ]
        # The many boxes for columns would otherwise take most of the walk.
        usable += [each for each in usable if "-role-" not in each[1].id] * 2
        kind, widget = self.chosen(usable, lambda each: each[1].label[-40:])
        now = tab.values.get(widget.id)
        if kind in ("text_input", "text_area"):
            option = OPTIONS.get(BOXES.get(widget.label))
            values = [*TYPED.get(option and option.metavar, TYPED[None]) * 2, "", "", "junk"]
        elif kind in ("checkbox", "popover", "button"):
            values = [not now]
        elif kind == "multiselect":
            one = pick(options_of(widget))
            values = [[each for each in now if each != one] if one in now else [*now, one]]
        elif kind == "button_group":
            values = [[each] for each in options_of(widget)]
        else:
            values = [n for n in widget.options if n in SMALL_SAMPLES or "Sample: " not in n]
            values += [None] * (kind == "selectbox" and not widget.HasField("default"))
        if "Try the sample" not in widget.label:
            tab.use(kind, widget, self.chosen(values))

    def check_log(self):
        log = (self.folder / "log").read_bytes()
        new, self._logged = log[self._logged :].decode(errors="replace"), len(log)
        assert "Traceback" not in new and "fault of its own" not in self.tab.html, new[-1500:]

    def check_file(self, before):
        """An unrelated file starts with none of the earlier file's settings."""
        name = self.data_name
        if name not in self.files or name == before:
            return
        kind = "related" if name in {each.name for each in RELATED} else name
        if self.history[-1].startswith(("upload", "paste")) and kind != self.last_upload:
            allowed = {"v", "data", "made_for", "group", *VIEWERS_OWN}
            assert self.tab.address.keys() <= allowed, "Settings outlived their file"
        self.last_upload = kind

    def check_screen(self):
        tab, name = self.tab, self.data_name
        for said in re.findall(r'cutline-(?:warning|error)"[^>]*>([^<]*)', tab.html):
            assert not re.search(r"--[a-z]|\['|\('", html.unescape(said)), f"Raw text: {said}"
        if not name:
            return
        sample = SMALL_SAMPLES.get(name)
        settings, faults = from_query(tab.address, sample.settings if sample else Settings())
        assert not faults, f"The address does not open: {faults}"
        if tab.find("Goal") and tab.find(TODAY.label):
            self.check_boxes(settings)
        if tab.boards and tab.boards[0][0]["place"]["key"].endswith(
            ("results_board", "decision_board", "probabilities_board")
        ):
            self.check_numbers(name, settings)

    def check_boxes(self, settings):
        for label, setting in BOXES.items():
            typed = self.tab.shown(label).lstrip("£") if self.tab.find(label) else ""
            if setting != "band_names":
                shown = getattr(settings.changed(**{setting: typed or None}), setting)
                assert shown == getattr(settings, setting), f"{label} is not what counts"
        self.counts["checks of the boxes"] += 1

    def check_numbers(self, name, settings):
        summary = next(each.label for _, each in self.tab.widgets if "panel-open" in each.id)
        found = self.evaluated(name, settings, "rival_score" in summary + self.tab.query)
        if isinstance(found, str):
            # The app carries on where the command refuses, as with limits that cannot be met.
            self.counts[f"not compared: {re.sub(r'[0-9.,%]+|“.*?”', '', found)[:50]}"] += 1
            return
        board = self.tab.board
        stops = _resolved(board, board["spec"]["controls"][0]["values"])
        if found["threshold"] is not None:
            assert self.tab.threshold == found["threshold"], "The threshold differs"
        if board["spec"]["controls"][1:]:
            return
        at, wanted = stops.index(self.tab.threshold), found["counts"] | found["metrics"]
        for field, values in _fields(board["spec"]["root"]):
            if wanted.get(field) is not None:
                shown = _resolved(board, values)[at]
                assert shown == pytest.approx(wanted[field]), f"{field} differs"
                self.counts["numbers compared"] += 1
        self.counts["boards compared"] += 1

    def evaluated(self, name, settings, is_joined):
        key = (name, self.files.get(name), settings, is_joined)
        if key not in self._results:
            path = SMALL_SAMPLES[name].path if name in SMALL_SAMPLES else self.written(name)
            # These have no part in the board's numbers, and the app keeps them where unusable.
            apart = ("group", "cross", "group_as", "weak_spots", "period")
            saved = self.folder / "settings.json"
            saved.write_text(to_file(settings.changed(**dict.fromkeys(apart))))
            rival = self.written(RIVAL.name) if is_joined else None
            self._results[key] = _evaluate(path, rival, saved)
        return self._results[key]

    def written(self, name):
        (path := self.folder / name).write_bytes(self.files[name])
        return path


def _evaluate(path, rival, saved):
    """By the library, or by the command where there is a file to join."""
    with few_resamples(), redirect_stdout(StringIO()) as printed, redirect_stderr(StringIO()):
        if rival:
            status = main(["evaluate", str(path), str(rival), "--settings", str(saved), "--json"])
            return "refused with a joined file" if status == 2 else json.loads(printed.getvalue())
        try:
            return cutline.evaluate(path, settings=saved).to_dict()
        except Refusal as refusal:
            return refusal.message


def _resolved(board, value):
    return board["arrays"][value["$"]] if isinstance(value, dict) else value


def _fields(view):
    if isinstance(view, dict) and view.get("field") and view.get("values"):
        yield view["field"], view["values"]
    elif isinstance(view, dict | list):
        for each in view.values() if isinstance(view, dict) else view:
            yield from _fields(each)


def logged_app(folder):
    return streamlit_run(env={"STREAMLIT_LOGGER_ENABLE_RICH": "false"}, log=folder / "log")


def walk(server, folder, steps, seed, on_fault):
    """A fault is passed to `on_fault`, and a new visit begins. So one does every 100 steps."""
    with closing(Tab(server)) as tab:
        state = Walk(tab, folder, seed)
        for number in range(1, steps + 1):
            try:
                state.step()
            except Exception as fault:
                on_fault(
                    f"Step {number} on /{tab.page}?{tab.query}: {fault!r}\n{state.history[-12:]}"
                )
            else:
                if number % 100:
                    continue
            print(f"{number} steps: {dict(state.counts)}", flush=True)
            tab.open("", "")
            state.history, state.last_upload = [], None
    return state.counts


if __name__ == "__main__":
    steps, seed = map(int, [*sys.argv[1:], 0][:2])
    with TemporaryDirectory() as folder, logged_app(Path(folder)) as running:
        walk(running, Path(folder), steps, seed, lambda said: print(said, flush=True))
