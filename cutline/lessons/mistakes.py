"""Lesson 3: the story decides which mistake is worse, and any one measure can be gamed."""

from collections.abc import Sequence
from dataclasses import dataclass

from cutline.board import View, jump
from cutline.data.words import Noun
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import Meters, Names, beside, counted, guess, says, screen, stated
from cutline.lessons.people import CLINIC, Cast, on_the_queue, seated, threshold_control

SCREENING = Cast(".............#......#....#...#..#.#..###")
FRAUD = Cast(
    "..................#.......#....#..#..#.#",
    Names(Noun.of("payment"), Noun.of("fraud"), others="honest payments", icon="card"),
)
COURT = Cast(
    "..#.##.####.#####.######################",
    Names(Noun.of("defendant"), Noun("guilty person", "guilty people"), others="innocent people"),
)
SPAM = Cast(
    "......#...#..#...#.#..##.###.#.#########",
    Names(Noun.of("email"), Noun.of("spam email"), others="real emails", icon="email"),
)
NO_ONE, EVERYONE, ONE_SURE_CASE = 1.0, 0.0, 0.98


@dataclass(frozen=True)
class _Story:
    """`miss` and `alarm` say what each mistake does, to one and to many."""

    cast: Cast
    prose: Sequence[str]
    guess: View
    miss: tuple[str, str]
    alarm: tuple[str, str]
    wants: str
    remember: str

    def board(self, display: Display) -> Slide:
        counts, names = self.cast.counts, self.cast.names
        meters = Meters(counts, names, display)
        shown = ("recall", "precision", "accuracy")
        return screen(
            threshold_control(),
            0.7 if self.wants == "recall" else 0.3,
            prose=self.prose,
            guess=self.guess,
            stage=[
                on_the_queue(self.cast),
                says(counted(counts.fn, *self.miss), "; ", counted(counts.fp, *self.alarm), "."),
                beside(
                    seated(counts, names, display),
                    [meters.of(each, ".cl-wanted" * (each == self.wants)) for each in shown],
                ),
            ],
            remember=self.remember,
        )


def _screening(display: Display) -> Slide:
    at = SCREENING.sweep.at(0.33)
    return _Story(
        SCREENING,
        [
            "A clinic screens for cancer. Anyone *flagged* gets a second, better test.",
            "A *false alarm* costs a healthy person a worried week. A *miss* sends an ill person "
            "home untreated.",
            "*Recall* is the share of the ill who are caught. *Precision* is the share of flags "
            "that are right.",
        ],
        guess(
            "You run the clinic. Which way do you move the threshold?",
            ["Lower", "Higher"],
            "Lower",
            f"At {at.threshold} all {at.tp:.0f} ill people are caught. The price is {at.fp:.0f} "
            "needless second tests, which a clinic can bear.",
            at.threshold,
        ),
        ("ill person goes untreated", "ill people go untreated"),
        ("healthy person is tested again", "healthy people are tested again"),
        "recall",
        "When a miss is worse, lower the threshold and watch recall.",
    ).board(display)


def _fraud(display: Display) -> Slide:
    at = FRAUD.sweep.at(0.45)
    return _Story(
        FRAUD,
        [
            "A bank scores card payments. When one is flagged, the customer gets a text: “Was "
            "this you?”",
            "A false alarm costs a few seconds. A miss costs the whole payment.",
        ],
        guess(
            "Which measure should the bank watch most?",
            ["Recall", "Precision", "Accuracy"],
            "Recall",
            f"At {at.threshold} it stops all {at.tp:.0f} frauds. Accuracy is only "
            f"{stated('accuracy', at.counts)}; stopping none would score "
            f"{stated('accuracy', FRAUD.sweep.counts(NO_ONE))}.",
            at.threshold,
        ),
        ("fraud gets through", "frauds get through"),
        ("honest customer gets a text", "honest customers get a text"),
        "recall",
        "A cheap false alarm is a fair price for avoiding a dear miss.",
    ).board(display)


def _court(display: Display) -> Slide:
    everyone, safe = COURT.sweep.counts(EVERYONE), COURT.sweep.at(0.45)
    accuracy = stated("accuracy", everyone)
    return _Story(
        COURT,
        [
            "In this imaginary court the score is the strength of the evidence, and to be flagged "
            f"is to be jailed. Of {everyone.total:.0f} defendants, {everyone.positives:.0f} are "
            "guilty.",
            "A miss frees a guilty person. A false alarm jails an innocent one.",
        ],
        guess(
            "A lazy judge jails everyone. How accurate is that?",
            ["15.0%", "50.0%", accuracy],
            accuracy,
            f"Most are guilty, so it looks good, yet it jails all {everyone.fp:.0f} innocent "
            f"people. Sparing them takes a threshold of {safe.threshold}, and accuracy falls to "
            f"{stated('accuracy', safe.counts)}.",
            EVERYONE,
        ),
        ("guilty person walks free", "guilty people walk free"),
        ("innocent person is jailed", "innocent people are jailed"),
        "precision",
        "When a false alarm is worse, raise the threshold and watch precision.",
    ).board(display)


def _spam(display: Display) -> Slide:
    at = SPAM.sweep.at(0.78)
    return _Story(
        SPAM,
        [
            "A filter hides every email that it flags.",
            "A miss is one more advert to delete. A false alarm may be a job offer that you never "
            "see.",
        ],
        guess(
            "Which measure should the filter watch most?",
            ["Recall", "Precision", "Accuracy"],
            "Precision",
            f"At {at.threshold} no real email is lost. The price is {at.fn:.0f} spam emails to "
            "delete by hand.",
            at.threshold,
        ),
        ("spam email reaches you", "spam emails reach you"),
        ("real email is lost", "real emails are lost"),
        "precision",
        "The data cannot say which mistake is worse. People must decide.",
    ).board(display)


def _shortcuts(display: Display) -> Slide:
    counts, one = CLINIC.counts, CLINIC.sweep.counts(ONE_SURE_CASE)
    shortcuts = {"Everyone": EVERYONE, "One sure case": ONE_SURE_CASE, "No one": NO_ONE}
    meters = Meters(counts, CLINIC.names, display)
    return screen(
        threshold_control(),
        0.5,
        prose=[
            "Three shortcuts look perfect on paper. Try each button.",
            "*Flag everyone*, and recall is 100%. *Flag one sure case*, and there is no false "
            "alarm.",
            "*Flag no one*, and precision is 0 out of 0, which has no value. Calling it 0 is a "
            "convention, which you can switch on under Display.",
        ],
        guess=guess(
            "Flag only the person with the highest score. What is the precision?",
            ["0%", "50%", stated("precision", one)],
            stated("precision", one),
            f"One flag, and it is right. But {one.fn:.0f} of the {one.positives:.0f} ill people "
            f"are missed: recall is {stated('recall', one)}.",
            ONE_SURE_CASE,
        ),
        stage=[
            on_the_queue(CLINIC, [jump(*each) for each in shortcuts.items()]),
            says(
                counted(counts.fn, "ill person is missed", "ill people are missed"),
                "; ",
                counted(counts.fp, "healthy person is flagged", "healthy people are flagged"),
                ".",
            ),
            beside(seated(counts, CLINIC.names, display), meters.each("recall", "precision")),
        ],
        remember="Either measure alone can be gamed. Always ask for both.",
    )


LESSON = Lesson(
    "which-mistake",
    "Which mistake is worse?",
    "A clinic, a bank, a court and a spam filter disagree.",
    (
        Step("screening", "Screening", "Which is worse: a miss or a false alarm?", _screening),
        Step("fraud", "Fraud", "How many false alarms is one fraud worth?", _fraud),
        Step("court", "Court", "What if a false alarm means jail?", _court),
        Step("spam", "Spam", "Would you rather see spam or lose a letter?", _spam),
        Step("shortcuts", "Shortcuts", "Can a useless model get a perfect score?", _shortcuts),
    ),
    OwnData("choose", "Put a price on your own mistakes", goal="cost"),
)
