"""The page of the JSON's keys. It follows a real result, so that no key can be left out."""

from cutline import evaluate
from cutline.metrics import TERMS
from cutline.render.sections import sections
from cutline.wording.classes import AVERAGES
from manual.markdown import codes, table

_OPENING = """# The JSON

`cutline evaluate --json` prints it, and `result.to_dict()` returns it. It is strict JSON, with no
NaN or Infinity, and every key is always present. Later versions may add keys, and may reword notes,
reasons and the summary. `--transpose` and `--undefined-as-zero` do not change it."""
_RESULTS = """*Results* are `counts`, `amounts`, `bands`, `metrics`, `undefined`, `intervals` and
`intervals_withheld`. When a model after the first cannot meet the limits, its `threshold` and
`counts` are `null`, and its `undefined` says how near it comes."""

# The keys that belong to no `Section`. `{keys}` stands for the keys inside one.
_HEAD = {
    "schema": "`1`",
    "input": "{keys}. `rows` are those used, [`row_counts`](missing.md#where-each-row-goes) places "
    "every row, and `notes` lists every guess, repair and warning. A role holds its column's name, "
    "or `null`.",
    "threshold": "A number, or `null` with predicted labels only and with many classes.",
    "review_threshold": "A number, or `null` without a review band.",
    "threshold_origin": '`"default"`, `"set by you"`, `"tuned on this file"`, '
    '`"tuned on other rows"` or `null`.',
    "counts": "{keys}. Integers, unless weights, a prevalence or a volume make them fractional. A "
    "count that [the labels cannot tell](missing.md#when-only-the-flagged-cases-were-checked) is "
    "`null`, and so is `counts` with many classes.",
    "amounts": "With `--amount`, the money in `tp`, `fp`, `fn` and `tn`.",
    "bands": "With two thresholds, `{positives, negatives}` for `clear`, `review` and `flag`. "
    "`counts` and the metrics stay those at `threshold`, but `cost` and `profit` allow for the "
    "reviews.",
    "metrics": "Every [metric](#metrics). One that is undefined, infinite or does not apply is "
    "`null`.",
    "undefined": "`{metric: reason}` for each `null` metric.",
    "intervals": "`{metric: [low, high]}` at 95%. See [Methods](methods.md#intervals).",
    "intervals_withheld": "`{metric: reason}` where a metric has a value and no usual interval.",
    "checks": "For each limit, {keys}. `limit` is a name such as `min_recall`, and shares are "
    "fractions. With `--confidence`, `bound` is the worst that the value may be on new cases. "
    "`met` is true when the [verdict](command-line.md#a-gate-in-a-pipeline) is `met`.",
    "labels": "With several labels for each case, `{label: results}`, each with its own "
    "`threshold`, `groups`, `periods` and other sections. Checks name the label under `model`.",
    "classes": "With many classes, `{class: results}` for each against the rest, counted by the "
    "predicted class. Each has its own sections and checks, as a label does.",
}


def page() -> str:
    result = evaluate([1, 0], [0.9, 0.1], min_auc=0.5).to_dict()
    holds = _HEAD | {each.key: each.holds for each in sections() if each.key}
    inside = result | {"checks": result["checks"][0]}
    keys = [
        (f"`{key}`", holds[key].replace("{keys}", codes(value) if isinstance(value, dict) else ""))
        for key, value in inside.items()
    ]
    names = {id: term.name for id, term in TERMS.items()}
    names |= {id: name for id, (name, _) in AVERAGES.items()}
    return "\n\n".join(
        [
            _OPENING,
            table(("Key", "Holds"), keys),
            _RESULTS,
            "## Metrics",
            "The [glossary](glossary.md) defines those of two classes, and "
            "[Methods](methods.md#many-classes-and-labels) the averages.",
            table(("Key", "Metric"), [(f"`{id}`", names[id]) for id in result["metrics"]]),
        ]
    )
