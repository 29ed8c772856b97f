"""Everything known about one dataset under one set of settings."""

from cutline.analysis import Analysis, ManyClassAnalysis, analyse
from cutline.analysis.groups import by_group
from cutline.data.dataset import Dataset
from cutline.data.refusal import Refusal
from cutline.report import json_parts
from cutline.report.json_parts import Json
from cutline.report.sections import section_json
from cutline.report.summary import summary
from cutline.settings import Settings
from cutline.wording.limits import conflict

SCHEMA = 1
NEED_SCORES = ("threshold", "best", "today")
NEED_TWO_CLASSES = (
    *NEED_SCORES,
    *("min_recall", "min_precision", "min_specificity", "max_flagged"),
    *("cost_fn", "cost_fp", "prevalence", "lower_is_positive", "group"),
)


class Result:
    """Print it for a summary, or take its JSON with `to_dict`.

    Making one refuses whatever cannot apply, and computes nothing else.
    """

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self._dataset = dataset
        self._settings = settings
        self._analysis = analyse(dataset, settings)
        _refuse_what_cannot_apply(self._analysis)

    def to_dict(self) -> Json:
        """The JSON that `cutline evaluate --json` prints."""
        analysis, about = self._analysis, self._dataset.about
        whole = {
            "schema": SCHEMA,
            "input": {
                "rows": about.rows,
                "rows_skipped": about.rows_skipped,
                "label": about.label,
                "score": analysis.slice.model,
                "predicted": about.predicted,
                "positive": about.positive,
                "notes": [note.text for note in analysis.notes],
            },
            **(
                json_parts.model(analysis)
                if isinstance(analysis, Analysis)
                else json_parts.many_classes(analysis)
            ),
            "checks": [json_parts.checked(each) for each in analysis.checks],
            **section_json(analysis),
        }
        return dict(json_parts.plain(whole))

    def __repr__(self) -> str:
        return summary(self._analysis)

    def _repr_html_(self) -> str:
        from cutline.report.notebook import notebook_html

        return notebook_html(self._analysis)


def _refuse_what_cannot_apply(analysis: Analysis | ManyClassAnalysis) -> None:
    chosen, classes = analysis.settings.chosen().keys(), analysis.about.classes
    if isinstance(analysis, ManyClassAnalysis):
        if chosen & NEED_TWO_CLASSES:
            raise Refusal(
                f"There are {len(classes)} classes. Thresholds, goals, limits, costs and groups "
                "apply to one class against the rest, so choose that class.",
                "positive",
                classes,
            )
        return
    if not analysis.has_scores and chosen & NEED_SCORES:
        raise Refusal(
            "The data holds predicted labels and no scores, so there is no threshold to set or "
            "choose. Use a column of scores, or leave out the threshold and the goal.",
            "score",
        )
    if analysis.settings.threshold is None and (reason := conflict(analysis)):
        raise Refusal(reason)
    by_group(analysis)
