"""Whatever a viewer does, the screen shows what a fresh evaluation with its settings gives."""

import json
import random
from contextlib import redirect_stdout
from io import StringIO

import pytest

import cutline
from cutline.cli import main
from cutline.render.exports import applicable, pinned
from cutline.session import Files, compared_models
from cutline.session.goals import GOALS
from cutline.session.links import link_of, session_from
from cutline.settings.saved import from_file, to_file
from tests.session.files import ANIMALS, APRIL, MARCH, OTHER, PARTIAL, RIVAL, TIE

BLANKS = {
    "cost_fn": 5,
    "cost_fp": 1,
    "min_recall": 0.8,
    "min_precision": 0.6,
    "max_flagged": 20,
    "min_npv": 0.7,
}
BLANKS |= {"value_tp": 6, "cost_flag": 1}


def shown(session):
    about = session.data.dataset.about
    seen = {"rows": about.rows, "positive": about.positive}
    if session.data.dataset.has_many_classes:
        return seen
    for name, model in session.analysis.models.items():
        seen[name] = [model.value("roc_auc")]
        if not model.goal_is_unmet or session.settings.threshold is not None:
            seen[name] += [model.threshold, model.rule.origin, model.point.tp, model.point.fp]
    return seen | {"first": session.analysis.model}


def evaluated(session, folder):
    """By the library, or by the command where there are files to join."""
    files, settings = session.data.files, applicable(session.data.dataset, session.settings)
    (saved := folder / "settings.json").write_text(to_file(settings))
    paths = [folder / each.name for each in (files.main, *files.others)]
    for path, each in zip(paths, (files.main, *files.others), strict=True):
        path.write_bytes(each.data)
    if files.others:
        with redirect_stdout(StringIO()) as printed:
            main(["evaluate", *map(str, paths), "--settings", str(saved), "--json"])
        found = json.loads(printed.getvalue())
    else:
        found = cutline.evaluate(paths[0], settings=saved).to_dict()
    seen = {key: found["input"][key] for key in ("rows", "positive")}
    for name, model in found["models"].items():
        seen[name] = [model["metrics"]["roc_auc"]]
        if counts := model["counts"]:
            seen[name] += [
                model["threshold"],
                model["threshold_origin"],
                counts["tp"],
                counts["fp"],
            ]
    return seen | ({"first": found["input"]["score"]} if found["models"] else {})


def saved(session):
    dataset = session.data.dataset
    return from_file(to_file(pinned(dataset, applicable(dataset, session.settings))).encode(), "s")


def act(session, pick, shelf):
    """One step, of those that the screen offers now. Returns its name."""
    about = session.data.dataset.about
    steps = {
        "upload": lambda: session.read(Files(pick([MARCH, APRIL, ANIMALS, OTHER, TIE]))),
        "class": lambda: session.change(positive=pick(about.classes)),
        "load": lambda: session.load(pick(shelf)),
        "missing": lambda: session.change(missing_as_negative=pick([True, False])),
    }
    if session.can_show_all_classes:
        steps["all classes"] = lambda: session.change(positive=None)
    if session.notice and session.notice.button:
        steps["offer"] = lambda: session.take_offer(session.notice)
    if about.scores:
        goal, model = pick(list(GOALS.values())), pick(about.scores)
        blanks = {name: BLANKS[name] for name in goal.blanks}
        spare = [each for each in ("margin", "size") if session.data.has_column(each)]
        steps |= {
            "drag": lambda: session.drag(float(pick(session.analysis.stops))),
            "recommended": lambda: session.change(threshold=None),
            "goal": lambda: session.change(**goal.changes(session.settings, **blanks)),
            "join": lambda: compared_models.join(session, pick([RIVAL, PARTIAL])),
            "add": lambda: compared_models.compare(session, [*about.scores, *spare]),
            "show": lambda: compared_models.show(session, model),
            "remove": lambda: compared_models.compare(session, sorted({*about.scores} - {model})),
            "turn": lambda: compared_models.set_direction(session, model, pick([True, False])),
        }
    steps[name := pick(list(steps))]()
    if session.draft:
        session.answer(positive="cat")
        session.draft = None
    if session.waiting:
        session.start_afresh()
    return name


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.thorough) for n in range(1, 9))]
)
@pytest.mark.sweep
def test_the_screen_is_a_fresh_evaluation_and_survives_saving_and_reloading(seed, tmp_path):
    pick, session, history = random.Random(seed).choice, session_from({}, None), []
    assert session.read(Files(pick([MARCH, ANIMALS])))
    shelf = [saved(session)]
    for _ in range(40):
        history.append(act(session, pick, shelf))
        before = shown(session)
        if before["positive"] is None or len(before[before["first"]]) > 1:
            assert before == evaluated(session, tmp_path), history
        shelf.append(saved(session))

        reloaded = session_from(link_of(session, None), None)
        assert reloaded.read(session.data.files), history
        assert shown(reloaded) == before, history
        reloaded.load(shelf[-1])
        assert (reloaded.waiting, shown(reloaded), saved(reloaded)) == (None, before, shelf[-1]), (
            history
        )
        session = pick([session] * 7 + [reloaded])
