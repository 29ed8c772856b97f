"""Lesson 9: a threshold does best on the cases that chose it."""

import numpy as np

from cutline.board import Column, Control, View, chart, el
from cutline.board.slider import slider
from cutline.board.views import curve, path, point, rule
from cutline.charts.style import axis, figure, guide, line, share_axis
from cutline.data import numerals
from cutline.lessons.honest import counts_at, threshold_catching
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import beside, guess, handle, meter, says, screen, whole_percent
from cutline.lessons.people import THRESHOLDS, Cast, on_the_queue, threshold_control
from cutline.lessons.trials import TRIALS, dots, log_positions, trial_axes
from cutline.metrics import METRICS, Floats, Params, upper_tail, wilson

TARGET, FEW, SOME = 0.8, 20, 50
# One draw from the honest model. It flatters F1 by 0.076, and the average draw by about 0.065.
SAMPLE = Cast("........#....###.....##..##.############")
SIZES = np.array([20.0, 25, 30, 40, 50, 60, 80, 100, 125, 150, 200, 250, 300, 400, 500])
ASIDE = np.arange(10.0, 301, 5)
# A row of ill people's scores for each clinic.
SCORES = threshold_catching(np.random.default_rng(22).random((TRIALS, int(SIZES[-1]))))
ASIDE_SCORES = threshold_catching(np.random.default_rng(1).random(int(ASIDE[-1])))
_PROMISE = whole_percent(TARGET)
_AXES = trial_axes("Clinic", "Recall on new people", TARGET, f"The promise, {_PROMISE}")


def tuned(ill: float, caught: float) -> Floats:
    """Each clinic's highest threshold that catches so many of its first `ill` people."""
    return np.sort(SCORES[:, : int(ill)], axis=1)[:, -round(caught)]


def _on_new(metric_id: str, thresholds: Floats) -> Floats:
    return METRICS[metric_id].formula(counts_at(thresholds), Params())


def _clinics(ill: Floats, caught: Floats) -> tuple[Floats, View, View, View]:
    """The thresholds at each stop, their chart, its sentence, and the risk of falling short."""
    thresholds = np.array([tuned(*each) for each in zip(ill, caught, strict=True)])
    recall = _on_new("recall", thresholds)
    is_short = recall < TARGET
    # A threshold is too high just when that many of the ill outscore the right one.
    risk = [upper_tail(round(k), n, TARGET) for n, k in zip(ill, caught, strict=True)]
    sentence = says(
        ["Below the promise: ", Column.of(is_short.sum(axis=1), numerals.count, "short")],
        [f" of these {TRIALS} clinics. The worst catches "],
        [Column.of(recall.min(axis=1), whole_percent, "worst"), "."],
    )
    gauge = meter(
        el("b", "Risk of falling short"),
        Column.of(risk, _risk, "risk"),
        el("p.cl-gauge-question", "Over very many clinics, not just these."),
        classes=".cl-in-fn",
    )
    picture = chart("Who keeps the promise?", _AXES, *dots(recall, is_short))
    return thresholds, picture, sentence, gauge


def _risk(chance: float) -> str:
    return whole_percent(chance) if chance >= 0.01 else "under 1%"


def _tuning(_: Display) -> Slide:
    here, new = METRICS["f1"].formula(SAMPLE.counts, Params()), _on_new("f1", THRESHOLDS)
    best = int(np.argmax(here))
    lines = [
        line(THRESHOLDS, here, "These 40", hoverinfo="skip"),
        line(np.full(1, np.nan), np.full(1, np.nan), "New people", "fn", dash="dash"),
    ]
    picture = chart(
        "Where is F1 highest?",
        figure(lines, axis("Threshold", range=[0, 1]), axis("F1", range=[0.4, 0.9]), legend=True),
        rule(THRESHOLDS, "line"),
        curve(np.tile(THRESHOLDS, (len(THRESHOLDS), 1)), new, "answer", "dashed"),
        point(THRESHOLDS, here),
        point(THRESHOLDS, new, "answer"),
        pick=(THRESHOLDS, None),
    )
    return screen(
        threshold_control(),
        THRESHOLDS[best],
        prose=[
            f"Try every threshold on {len(SAMPLE.queue)} simulated people, and keep the one with "
            "the best *F1*, a mark from 0 to 1. That is *tuning*. The slider starts on the winner.",
            "In real life you see only the people you have. In a simulation we can also try each "
            "threshold on as many new people as we like.",
        ],
        guess=guess(
            f"The winner's F1 is {numerals.index(here[best])} here. What should you expect on new "
            "people?",
            ["Lower", "The same", "Higher"],
            "Lower",
            f"It is {numerals.index(new[best])}. The bumps in the solid line are luck, and "
            "tuning picks the top of one. New people do not share it. This is overfitting.",
            THRESHOLDS[best],
        ),
        stage=[
            on_the_queue(SAMPLE),
            says(
                "The solid line is F1 on these 40 people.",
                el("span.cl-spoiler", " The dashed one is F1 on new people."),
            ),
            beside(
                picture,
                meter([el("b", "F1"), " on these 40"], Column.of(here, numerals.index, "f1")),
                meter(
                    [el("b", "F1"), " on new people"],
                    Column.of(new, numerals.index, "new_f1"),
                    classes=".cl-veiled.cl-in-fn",
                ),
            ),
        ],
        remember="The best result of many tries is usually better than you will see again.",
    )


def _promise(_: Display) -> Slide:
    _thresholds, picture, sentence, risk = _clinics(SIZES, TARGET * SIZES)
    size = Column.of(SIZES, numerals.count)
    return screen(
        Control("Ill people to tune on", SIZES, size),
        FEW,
        prose=[
            f"{TRIALS} simulated clinics share one model, and each promises to catch {_PROMISE} of "
            f"the ill. Each picks the threshold that just catches {_PROMISE} of its own past "
            "patients.",
            "Then new people come. Each dot is the share of them that one clinic really catches.",
        ],
        guess=guess(
            f"Give each clinic {SIZES[-1]:.0f} ill people to tune on, not {FEW}. How many clinics "
            "fall short?",
            ["Almost none", "About half", "Nearly all"],
            "About half",
            "They miss by less, but nearly as often. Aim exactly at a line, and you land on "
            "either side of it.",
            SIZES[-1],
        ),
        stage=[
            handle("Ill people to tune on:", size),
            slider(SIZES, positions=log_positions(SIZES), ticks=(20, 50, 100, 200, 500)),
            sentence,
            beside(picture, risk),
        ],
        remember=f"A threshold that just catches {_PROMISE} falls short about half the time.",
    )


def _kept_aside(_: Display) -> Slide:
    threshold = tuned(FEW, TARGET * FEW).max()
    truth = float(_on_new("recall", np.array(threshold)))
    seen = np.array([np.mean(ASIDE_SCORES[: int(each)] >= threshold) for each in ASIDE])
    low, high = wilson(seen, ASIDE)
    # The band is drawn out along its top and back along its foot, as far as each stop.
    ahead = np.where(np.tri(len(ASIDE), dtype=bool), 0, np.nan)
    outline = np.hstack([ahead + high, (ahead + low)[:, ::-1]])
    picture = chart(
        "What do the people kept aside say?",
        figure(
            [
                guide([0, ASIDE[-1]], [TARGET] * 2, f"The promise, {_PROMISE}")
                | {"showlegend": True}
            ],
            axis("Ill people kept aside", range=[0, ASIDE[-1] + 5]),
            share_axis("Recall", range=[0.2, 1.02]),
            legend=True,
        ),
        curve(np.concatenate([ASIDE, ASIDE[::-1]]), outline, look="area"),
        path(ASIDE, seen),
        point(ASIDE, seen),
        pick=(ASIDE, None),
    )
    size = Column.of(ASIDE, numerals.count)
    verdicts = np.where(high < TARGET, "the promise is broken.", "too few to tell.")
    return screen(
        Control("Ill people kept aside", ASIDE, size),
        ASIDE[0],
        prose=[
            f"This is the unluckiest clinic. It tuned on {FEW} ill people and caught {_PROMISE} of "
            "them, so it believes that all is well.",
            "People who are *kept aside* play no part in the tuning, so they give a fair test. The "
            "shaded band is their 95% interval.",
        ],
        guess=guess(
            "Which people could warn the clinic that it falls short?",
            ["Those it tuned on", "Others, kept aside"],
            "Others, kept aside",
            f"Those it tuned on will say {_PROMISE} every time. The others settle near the truth, "
            f"which is {whole_percent(truth)}.",
            ASIDE[-1],
        ),
        stage=[
            handle("Ill people kept aside:", size),
            slider(ASIDE, ticks=(10, 100, 200, 300)),
            says(
                ["They put recall at ", Column.of(low, whole_percent, "low"), " to "],
                [Column.of(high, whole_percent, "high"), ": ", Column.words(verdicts)],
            ),
            beside(
                picture,
                meter(
                    [el("b", "Recall"), " on those tuned on"],
                    Column.of(np.full_like(ASIDE, TARGET), whole_percent, "tuned_recall"),
                    classes=".cl-in-tn",
                ),
                meter(
                    [el("b", "Recall"), " on those kept aside"],
                    Column.of(seen, whole_percent, "recall"),
                ),
            ),
        ],
        remember="Choose the threshold on some cases, and judge it on others.",
    )


def _margin(_: Display) -> Slide:
    caught = np.arange(TARGET * SOME, SOME + 1)
    aims = caught / SOME
    thresholds, picture, sentence, risk = _clinics(np.full_like(caught, SOME), caught)
    alarms = Column.of(_on_new("fpr", thresholds).mean(axis=1), whole_percent, "fpr")
    safe = next(at for at, each in enumerate(caught) if upper_tail(each, SOME, TARGET) <= 0.05)
    aim = Column.of(aims, whole_percent)
    return screen(
        Control("Recall to aim for", aims, aim),
        TARGET,
        prose=[
            f"Each clinic now tunes on {SOME} ill people. It still promises {_PROMISE}, but aims "
            "higher, by lowering its threshold. The gap is a *safety margin*.",
            "Safety has a price: a lower threshold also flags more healthy people.",
        ],
        guess=guess(
            "How high must a clinic aim, to cut its risk of falling short to 1 in 20?",
            [aim.texts[at] for at in (1, safe, -1)],
            aim.texts[safe],
            f"The price is that it flags {alarms.texts[safe]} of the healthy, up from "
            f"{alarms.texts[0]}. With more people to tune on, a smaller margin would do.",
            aims[safe],
        ),
        stage=[
            handle("Aim to catch", aim),
            slider(aims, ticks=aims[::5].tolist(), show=whole_percent),
            sentence,
            beside(
                picture,
                risk,
                meter(
                    el("b", "Healthy people flagged"),
                    alarms,
                    el("p.cl-gauge-question", "The average of these clinics."),
                ),
            ),
        ],
        remember="To keep a promise on new cases, aim above it.",
    )


LESSON = Lesson(
    "overfitting",
    "A tuned threshold flatters",
    "The best threshold here does worse on new people.",
    (
        Step("tuning", "Tuning", "Will the best threshold stay as good?", _tuning),
        Step(
            "promise", "A promise", f"If it caught {_PROMISE}, will it catch {_PROMISE}?", _promise
        ),
        Step("kept-aside", "Kept aside", "How could you find out in time?", _kept_aside),
        Step("margin", "Safety margin", "How do you keep the promise?", _margin),
    ),
    OwnData(
        "choose",
        f"Aim for {_PROMISE} on your own data, and find the safer threshold",
        {"best": "specificity", "min_recall": TARGET},
    ),
)
