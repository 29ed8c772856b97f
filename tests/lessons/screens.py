"""A step's board, read as a test needs it."""

from cutline.lessons.course import LESSONS
from cutline.lessons.lesson import Display

STEPS = {step.name: step for lesson in LESSONS for step in lesson.steps}


def parts(node):
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list | tuple):
        for each in node:
            yield from parts(each)


class Screen:
    def __init__(self, name, **display):
        self.board = STEPS[name].build(Display(**display))
        self.stops = self.board.control.values.tolist()
        self.parts = list(parts(self.board.root))
        self.guess = next(each for each in self.parts if each.get("view") == "guess")
        self.answer = self.guess["choices"][self.guess["right"]]

    def at(self, value, *fields, kind="values"):
        found = {each["field"]: each[kind] for each in self.parts if "field" in each}
        return [found[name][self.stops.index(value)] for name in fields]

    def shown(self, value, *fields):
        return self.at(value, *fields, kind="texts")

    def marks(self, kind):
        return [each for each in self.parts if each.get("kind") == kind]
