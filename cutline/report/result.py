"""Everything known about one dataset under one set of settings."""

from cutline.analysis import Analysis, LabelsAnalysis, ManyClassAnalysis, analyse
from cutline.analysis.features import table_of
from cutline.analysis.folds import by_fold
from cutline.analysis.groups import by_group
from cutline.data.dataset import Dataset
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.report import json_parts
from cutline.report.json_parts import Json
from cutline.report.sections import all_notes, section_json
from cutline.report.summary import summary
from cutline.settings import Settings
from cutline.settings.rules import conflict_notes, refuse_unusable
from cutline.wording.limits import conflict
from cutline.wording.sentences import restated

SCHEMA = 1


class Result:
    """Print it for a summary, or take its JSON with `to_dict`.

    Making one refuses whatever cannot apply, and computes nothing else.
    """

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self._dataset = dataset
        self._settings = settings
        self._analysis = analyse(dataset, settings)
        _refuse_what_cannot_apply(self._analysis)
        self._analysis.notes += conflict_notes(settings)

    def to_dict(self) -> Json:
        """The JSON that `cutline evaluate --json` prints."""
        analysis, about = self._analysis, self._dataset.about
        notes = [note.text for note in all_notes(analysis)]
        notes += filter(None, [restated(self._settings, analysis.words)])
        whole = {
            "schema": SCHEMA,
            "input": {
                "rows": about.rows,
                "rows_skipped": about.rows_skipped,
                "rows_filtered": about.rows_filtered,
                "row_counts": vars(about.row_counts),
                "label": about.label,
                "score": analysis.slice.model,
                "predicted": about.predicted,
                "positive": about.positive,
                "model_column": about.model_column,
                "score_order": about.score_order or None,
                **{role: about.roles.get(role) for role in ROLES},
                "notes": notes,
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
    refuse_unusable(analysis.settings, analysis.about)
    if isinstance(analysis, LabelsAnalysis):
        for each in analysis.labels.values():
            _refuse_missing_columns(each)
    if isinstance(analysis, ManyClassAnalysis):
        return
    is_judged = analysis.model != analysis.settings.baseline or analysis.model is None
    if is_judged and analysis.settings.threshold is None and (reason := conflict(analysis)):
        raise Refusal(reason)
    _refuse_missing_columns(analysis)


def _refuse_missing_columns(analysis: Analysis) -> None:
    by_group(analysis)
    if analysis.dates or analysis.settings.period:
        _ = analysis.over_time
    if analysis.settings.baseline:
        analysis.dataset.countable("Comparing with a baseline")
    if analysis.settings.weak_spots:
        table_of(analysis.slice)
    if "folds" in analysis.about.roles:
        by_fold(analysis)
