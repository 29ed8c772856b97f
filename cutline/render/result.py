"""Everything known about one dataset under one set of settings."""

from cutline.core import Analysis, analyse
from cutline.data.dataset import Dataset
from cutline.data.refusal import Refusal
from cutline.data.roles import ROLES
from cutline.document import json_parts
from cutline.document.json_parts import Json
from cutline.render.sections import all_notes, refuse_what_cannot_be_made, section_json
from cutline.render.summary import summary
from cutline.settings import Settings
from cutline.settings.plan import conflicts, unused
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
        self._targets = targets = analyse(dataset, settings)
        for refusal in targets.plan.unusable.values():
            raise refusal
        if (one := targets.only) and one.has_no_rule and one.model != settings.baseline:
            raise Refusal(str(conflict(one)))
        refuse_what_cannot_be_made(targets)
        targets.notes += tuple(unused(name, why) for name, _, why in conflicts(settings))

    @property
    def _analysis(self) -> Analysis:
        return self._targets.first

    def to_dict(self) -> Json:
        """The JSON that `cutline evaluate --json` prints."""
        targets, about = self._targets, self._dataset.about
        notes = [note.text for note in all_notes(targets)]
        notes += filter(None, [restated(self._settings, targets.words)])
        whole = {
            "schema": SCHEMA,
            "input": {
                "rows": about.rows,
                "rows_skipped": about.rows_skipped,
                "rows_filtered": about.rows_filtered,
                "row_counts": vars(about.row_counts),
                "label": about.label,
                "score": targets.only and targets.only.model,
                "predicted": about.predicted,
                "positive": about.positive,
                "model_column": about.model_column,
                "score_order": about.score_order or None,
                **{role: about.roles.get(role) for role in ROLES},
                "notes": notes,
            },
            **(json_parts.model(targets.only) if targets.only else json_parts.together(targets)),
            "checks": [json_parts.checked(each) for each in targets.checks],
            **section_json(targets),
        }
        return dict(json_parts.plain(whole))

    def to_markdown(self) -> str:
        """The summary for a pull request or a model card. A user's text in it is escaped."""
        return summary(self._targets, as_markdown=True)

    def __str__(self) -> str:
        return summary(self._targets)
