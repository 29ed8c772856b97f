"""Lesson 10: scores can be in the right order and still be wrong as probabilities."""

import numpy as np

from cutline.board import Column, Control, chart, el
from cutline.board.slider import slider
from cutline.board.views import curve, path, point, rule, view
from cutline.charts.style import Figure, axis, figure, guide, share_axis
from cutline.data import numerals
from cutline.lessons.honest import counts_at, stretched
from cutline.lessons.lesson import Display, Lesson, OwnData, Slide, Step
from cutline.lessons.parts import beside, guess, handle, meter, says, screen, whole_percent
from cutline.lessons.people import THRESHOLDS, portrait
from cutline.lessons.roc import roc_axes, roc_points
from cutline.lessons.trials import log_positions
from cutline.metrics import METRICS, Floats, Params, Sweep, Tally, row_sums

OVERCONFIDENT, LOW, HIGH = 2.0, 0.3, 0.9
RATINGS = np.arange(1, 20) / 20
STRETCHES = np.arange(5, 41) / 10
MISS_COSTS = np.array([0.25, 0.5, 1, 1.5, 2, 3, 4, 5, 7, 9, 12, 15, 19])
_CHANCES = (np.arange(200) + 0.5) / 200


def _reliability_axes() -> Figure:
    return figure(
        [guide([0, 1], [0, 1], "Means what it says") | {"showlegend": True}],
        share_axis("The model's rating"),
        share_axis("Really ill"),
        legend=True,
    )


def _ill_of_100(rating: float | Floats, stretch: float | Floats) -> Floats:
    return np.round(100 * stretched(rating, 1 / stretch))


def _counting(_: Display) -> Slide:
    ill, rating = _ill_of_100(RATINGS, OVERCONFIDENT), Column.of(RATINGS, whole_percent)
    people = [
        view("person", icon="person", outcomes=np.where(rank < ill, "tp", "tn"))
        for rank in range(100)
    ]
    hundred = el(
        "div.cl-crowd-figure",
        el("div.cl-hundred", el("div", people), attrs={"aria-hidden": "true"}),
        el(
            "p.cl-people-key",
            el("span", portrait("tp"), "Ill"),
            el("span", portrait("tn"), "Healthy"),
        ),
    )
    picture = chart(
        "Do the ratings come true?",
        _reliability_axes(),
        path(RATINGS, ill / 100),
        point(RATINGS, ill / 100),
        pick=(RATINGS, None),
    )
    at_low, at_high = (f"{_ill_of_100(each, OVERCONFIDENT):.0f}" for each in (LOW, HIGH))
    return screen(
        Control("The model's rating", RATINGS, rating),
        LOW,
        prose=[
            "This simulated model rates each person's chance of being ill. To check it, gather "
            "100 people with the same rating, and count the ill.",
            "If 30 of those rated 30% are ill, and so on at every rating, the model is "
            "*calibrated*. Its trail on the chart, a *reliability diagram*, then follows the "
            "dashed line.",
        ],
        guess=guess(
            f"This model pushes its ratings towards the extremes. Of 100 rated "
            f"{whole_percent(LOW)}, {at_low} are ill. How many of 100 rated {whole_percent(HIGH)}?",
            [at_high, "90", "100"],
            at_high,
            "Its low ratings are too low, and its high ones too high. It is overconfident.",
            HIGH,
        ),
        stage=[
            handle("People rated", rating),
            slider(RATINGS, ticks=(0.1, 0.3, 0.5, 0.7, 0.9), show=whole_percent),
            says(
                ["Of 100 people rated ", rating, ", the model expects "],
                [Column.of(100 * RATINGS, lambda each: f"{each:.0f}"), " to be ill. Really, "],
                [Column.of(ill, numerals.count, "ill"), " are."],
            ),
            el("div.cl-two-charts", hundred, picture),
        ],
        remember="A score is a probability only if the counts agree with it.",
    )


def _stretched_sweep(stretch: float) -> Sweep:
    """Each true chance stands for that share of an ill person and the rest of a healthy one."""
    is_ill = np.arange(2 * len(_CHANCES)) < len(_CHANCES)
    weights = np.concatenate([_CHANCES, 1 - _CHANCES])
    scores = np.tile(stretched(_CHANCES, stretch), 2)
    return Sweep(Tally.of(is_ill, scores, row_sums(weights, None)))


def _confidence(stretch: float) -> str:
    kind = "calibrated" if stretch == 1 else "overconfident" if stretch > 1 else "too timid"
    return f"× {stretch:g}, {kind}"


def _stretching(_: Display) -> Slide:
    sweeps = [_stretched_sweep(each) for each in STRETCHES]
    auc = Column.of([each.roc_auc or 0.0 for each in sweeps], numerals.index, "roc_auc")
    ratings = stretched(THRESHOLDS[::2], STRETCHES[:, None])
    points = [roc_points(each.counts(cuts)) for each, cuts in zip(sweeps, ratings, strict=True)]
    x, y = np.array(points).swapaxes(0, 1)
    truly = stretched(HIGH, 1 / STRETCHES)
    ill = Column.of(truly, whole_percent, "really_ill")
    reliability = chart(
        "Do the ratings come true?",
        _reliability_axes(),
        curve(ratings, THRESHOLDS[::2], "fn"),
        point(np.full_like(truly, HIGH), truly, label=Column.words(["rated 90%"] * len(truly))),
    )
    stretch = Column.of(STRETCHES, _confidence)
    return screen(
        Control("Stretch", STRETCHES, stretch),
        1,
        prose=[
            "Start with a calibrated model, and *stretch* its ratings: push the high ones towards "
            "100% and the low ones towards 0%. The people stay in the same order.",
            "The *ROC curve* and its area, *AUC*, say how well the ill are ranked above the "
            "healthy.",
        ],
        guess=guess(
            "AUC says how well the ill are ranked. Stretch the ratings fully. What happens to it?",
            ["It falls", "Nothing", "It rises"],
            "Nothing",
            f"AUC sees only the order. But of those now rated {whole_percent(HIGH)}, only "
            f"{ill.texts[-1]} are ill.",
            STRETCHES[-1],
        ),
        stage=[
            handle("Stretch", stretch),
            slider(STRETCHES, ticks=(0.5, 1, 2, 3, 4), show=lambda each: f"× {each:g}"),
            says(
                f"Someone whose true chance is {whole_percent(LOW)} is now rated ",
                [Column.of(stretched(LOW, STRETCHES), whole_percent, "rating"), "."],
            ),
            el(
                "div.cl-two-charts",
                reliability,
                chart("Does the ROC curve notice?", roc_axes(), curve(x, y)),
            ),
            el(
                "div.cl-gauges.cl-abreast",
                meter(
                    el("b", f"Ill, of those rated {whole_percent(HIGH)}"), ill, classes=".cl-in-fn"
                ),
                meter(el("b", "AUC"), auc),
            ),
        ],
        remember="A good AUC does not show that the probabilities are right.",
    )


def _cost(thresholds: Floats, miss: float) -> Floats:
    """For 100 people, where a false alarm costs 1."""
    return 100 * METRICS["cost"].formula(counts_at(thresholds), Params(cost_fn=miss, cost_fp=1))


def _costs(_: Display) -> Slide:
    best = 1 / (1 + MISS_COSTS)
    least = np.array([_cost(*each) for each in zip(best, MISS_COSTS, strict=True)])
    at_half = np.array([_cost(np.array(0.5), each) for each in MISS_COSTS])
    picture = chart(
        "Which threshold costs least?",
        figure([], share_axis("Threshold"), axis("Cost for 100 people", range=[0, 260])),
        rule(best, "line"),
        curve(THRESHOLDS, np.array([_cost(THRESHOLDS, each) for each in MISS_COSTS])),
        point(np.full_like(best, 0.5), at_half, "tn", Column.words(["from 50%"] * len(best))),
        point(best, least, label=Column.words(["cheapest"] * len(best))),
    )
    miss, cheapest = (
        Column.of(MISS_COSTS, numerals.exact),
        Column.of(best, whole_percent, "threshold"),
    )
    return screen(
        Control("Cost of a miss", MISS_COSTS, miss),
        1,
        prose=[
            "With calibrated ratings, the costs of the two mistakes tell you the best threshold. "
            "Say a miss costs 3 and a false alarm costs 1: then flag from 1 / (3 + 1), or 25%.",
            "That is the false alarm's cost, divided by both costs together. With an "
            "overconfident model this rule goes wrong.",
        ],
        guess=guess(
            "A miss costs 9 and a false alarm costs 1. From what rating should you flag?",
            ["10%", "50%", "90%"],
            "10%",
            "Of ten people rated 10%, one is ill. Flag them all, and nine false alarms cost 9. "
            "Flag none, and one miss costs 9. Above 10%, flagging is cheaper.",
            9,
        ),
        stage=[
            handle("A miss costs", miss, el("p", "A false alarm costs 1")),
            slider(MISS_COSTS, positions=log_positions(MISS_COSTS), ticks=(0.25, 1, 4, 9, 19)),
            says(
                ["For 100 people, flagging from ", cheapest, " costs "],
                [Column.of(least, lambda each: f"{each:.1f}", "cost"), ". From 50%, it costs "],
                [Column.of(at_half, lambda each: f"{each:.1f}", "cost_at_half"), "."],
            ),
            beside(
                picture,
                meter(
                    el("b", "Cheapest threshold"),
                    cheapest,
                    el("p.cl-gauge-formula", "1 / (1 + ", miss, ")"),
                ),
            ),
        ],
        remember="With true probabilities, flag from the false alarm's cost divided by both costs.",
    )


LESSON = Lesson(
    "calibration",
    "Does 30% mean 30%?",
    "Scores in the right order can still be wrong as chances.",
    (
        Step("count", "Count them", "Does 30% mean 30%?", _counting),
        Step("stretch", "Stretch them", "Can a good model give bad probabilities?", _stretching),
        Step("costs", "Use them", "What are true probabilities good for?", _costs),
    ),
    OwnData("probabilities", "Check and correct your own probabilities"),
)
