"""The lessons, calculator and glossary in one page, which needs no server and prints a handout."""

from functools import cache
from itertools import product
from pathlib import Path

from cutline import __version__
from cutline.board import Packed, View, el
from cutline.lessons.course import INTRODUCTION, LESSONS, PARTS, ROUTE
from cutline.lessons.exercises import EXERCISES
from cutline.lessons.glossary import glossary_board
from cutline.lessons.lesson import DISPLAY_LABELS, Display, Lesson, Step
from cutline.render.course_calculator import calculator
from cutline.render.embedding import embedded_course
from cutline.render.markup import document, markup

_TITLE = "Cutline lessons"
_DISPLAYS = [Display(*each) for each in product((False, True), repeat=len(DISPLAY_LABELS))]


@cache
def course_html() -> str:
    boards = {step: [step.packed(each) for each in _DISPLAYS] for _, step in ROUTE}
    glossary = glossary_board().packed()
    terms = _page(
        ["glossary"],
        [glossary] * len(_DISPLAYS),
        el("nav", _link("", "All lessons")),
        _heading("Glossary"),
        el("p.soft", "To find a term by any of its names, use your browser's Find."),
        el("div.host"),
    )
    sums = _page(
        ["calculator"],
        [],
        el("nav", _link("", "All lessons")),
        _heading("Calculator"),
        calculator(),
    )
    pages = [_index(), *(_step(*each, boards[each[1]]) for each in ROUTE), terms, sums]
    body = markup(el("main.course", _tools(), pages), _handout())
    scripts = embedded_course([glossary, *(each for same in boards.values() for each in same)])
    style = Path(__file__).with_name("course.css").read_text(encoding="utf-8")
    return document(_TITLE, style, f"{body}\n{scripts}", {"generator": f"Cutline {__version__}"})


def _address(lesson: Lesson, step: Step) -> str:
    return lesson.address if step is lesson.steps[0] else f"{lesson.address}/{step.anchor}"


def _link(address: str, *words: str | View, **attrs: str) -> View:
    return el("a", words, attrs={"href": f"#{address}", **attrs})


def _heading(text: str) -> View:
    return el("h1", text, attrs={"tabindex": "-1"})


def _page(addresses: list[str], boards: list[Packed], *parts: View | list[View]) -> View:
    attrs = {"data-addresses": " ".join(addresses), "hidden": ""}
    return el("section", parts, attrs=attrs | {"data-boards": " ".join(each.id for each in boards)})


def _tools() -> View:
    def switch(label: str, **attrs: str) -> View:
        return el("label", el("input", attrs={"type": "checkbox", **attrs}), label)

    switches = [switch(each, name=name) for name, each in DISPLAY_LABELS.items()]
    display = el("details.display", el("summary", "Display"), el("div", switches))
    return el("div.tools", display, switch("Present", id="present"))


def _index() -> View:
    def card(lesson: Lesson) -> View:
        steps = el("span.soft", " · ".join(each.name for each in lesson.steps))
        return _link(lesson.address, el("b", _numbered(lesson)), el("span", lesson.summary), steps)

    printing = el("button", "Print the handout", attrs={"id": "print", "type": "button"})
    return _page(
        [""],
        [],
        el("nav", _link("calculator", "Calculator"), _link("glossary", "Glossary"), printing),
        _heading(_TITLE),
        el("p.soft", INTRODUCTION),
        *(
            [el("h2", title), el("div.cards", [card(each) for each in lessons])]
            for title, lessons in PARTS.items()
        ),
    )


def _numbered(lesson: Lesson) -> str:
    return f"{LESSONS.index(lesson) + 1}. {lesson.name}"


def _step(lesson: Lesson, step: Step, boards: list[Packed]) -> View:
    stops = ["", *(_address(*each) for each in ROUTE), ""]
    here = ROUTE.index((lesson, step)) + 1
    steps = [
        _link(_address(lesson, each), each.name, **{"aria-current": str(each is step).lower()})
        for each in lesson.steps
    ]
    return _page(
        [stops[here], f"{lesson.address}/{step.anchor}"],
        boards,
        el(
            "nav",
            _link("", f"Lesson {LESSONS.index(lesson) + 1} of {len(LESSONS)}"),
            el("div.steps", steps),
        ),
        _heading(step.question),
        el("div.host"),
        el("p.address"),
        el(
            "div.onward",
            _link(stops[here - 1], "Previous", rel="prev"),
            _link(stops[here + 1], "Next", rel="next"),
        ),
    )


def _handout() -> View:
    """The words of every step. Answers start on a page of their own, to be held back."""
    lessons, answers = [], []
    for number, lesson in enumerate(LESSONS, 1):
        lessons.append(el("h2", _numbered(lesson)))
        for place, step in enumerate(lesson.steps, 1):
            slide, name = step.build(Display()), f"{number}.{place}"
            guess = slide.guess
            choices = el("p.choices", [el("span", f"☐ {each}") for each in guess["choices"]])
            asked = el("p", el("b", "Guess: "), guess["question"])
            lessons.append(
                el(
                    "article",
                    el("h3", f"{name} {step.question}"),
                    slide.prose,
                    slide.on_paper,
                    asked,
                    choices,
                )
            )
            right = el("b", f"{name} {guess['choices'][guess['right']]}. ")
            answers.append(el("p", right, guess["why"], " ", el("i", slide.remember)))
    return el(
        "div.handout",
        el("h1", _TITLE),
        el("p.no-script", "This is the handout. For the moving pictures, open it in a browser."),
        lessons,
        el("h2", "Exercises"),
        el("ol.exercises", [el("li", each) for each in EXERCISES]),
        el(
            "section.answers",
            el("h2", "Answers"),
            answers,
            el("h3", "Exercises"),
            el("ol", [el("li", each) for each in EXERCISES.values()]),
        ),
    )
