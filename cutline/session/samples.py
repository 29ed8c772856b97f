"""The sample files, each with its story and the settings that read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cutline.reading import Source
from cutline.settings import OPTIONS, Settings

_PACKAGE = Path(__file__).resolve().parents[1]

# Holds app.py, pages/, sample_data/ and .streamlit/. A wheel keeps them inside the package.
SITE: Path = _PACKAGE / "_site" if (_PACKAGE / "_site").is_dir() else _PACKAGE.parent


@dataclass(frozen=True)
class Sample:
    id: str
    title: str
    story: str
    file: str
    settings: Settings
    simulated: bool
    goal: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """What Choose starts from. It is apart from `settings`, which links and commands build on."""
    group: str | None = None
    """What Groups starts from."""
    next_file: str | None = None
    """The following month's cases, which have no labels yet."""

    @property
    def path(self) -> Path:
        return SITE / "sample_data" / self.file

    @property
    def next_path(self) -> Path | None:
        return self.path.with_name(self.next_file) if self.next_file else None

    def is_in(self, file: Source) -> bool:
        return file.name == self.file and file.data == self.path.read_bytes()

    def suggests(self, settings: Settings) -> bool:
        """Whether these settings still hold the sample's own goal."""
        return bool(self.goal) and all(getattr(settings, n) == self.goal[n] for n in self.goal)

    def without_suggestions(self, settings: Settings) -> Settings:
        """Its figures are examples, and must not pass for the user's own on their file."""
        goal = self.goal if self.suggests(settings) else ()
        if settings.dividing.get("group", "") == self.group:
            settings = settings.changed(group=self.settings.dividing.get("group"))
        return settings.changed(**dict.fromkeys(goal))


_ALL = (
    Sample(
        id="spam",
        title="Spam filter",
        story="A filter rates 5,000 simulated emails; 3 in 10 are spam.",
        file="spam.csv",
        settings=Settings(
            label="label",
            score=("spam_probability",),
            positive="spam",
            cases="emails",
            positive_name="spam email",
        ),
        simulated=True,
        goal={"best": "cost", "cost_fn": 1, "cost_fp": 4, "today": 0.5},
        group="mailbox",
    ),
    Sample(
        id="fraud",
        title="Card fraud",
        story="A model rates 100,000 simulated card payments; 1 in 100 is fraud.",
        file="fraud.csv",
        settings=Settings(
            label="is_fraud",
            score=("fraud_probability",),
            positive="1",
            cases="payments",
            positive_name="fraud",
        ),
        simulated=True,
        goal={"best": "cost", "cost_fn": 500, "cost_fp": 8, "today": 0.5},
        group="channel",
    ),
    Sample(
        id="churn",
        title="Customer churn",
        story="A model rates 4,000 simulated customers. Whom should we call before they leave?",
        file="churn.csv",
        settings=Settings(
            label="churned",
            score=("churn_probability",),
            positive="1",
            cases="customers",
            positive_name="leaver",
        ),
        simulated=True,
        goal={"best": "profit", "value_tp": 60, "cost_flag": 12, "currency": "€"},
        group="plan",
        next_file="churn-next-month.csv",
    ),
    Sample(
        id="payments",
        title="A year of payments",
        story="A model rates 24,000 simulated payments from one year.",
        file="payments.csv",
        settings=Settings(
            label="label",
            score=("fraud_probability",),
            positive="fraud",
            amount="amount",
            date="date",
            currency="€",
            cases="payments",
            positive_name="fraud",
        ),
        simulated=True,
        goal={"best": "cost", "cost_fn": 15, "cost_fn_share": 1, "cost_fp": 25, "today": 0.5},
        group="channel",
    ),
    Sample(
        id="screening",
        title="Screening for a rare illness",
        story="A simulated blood test of 20,000 people, for an illness that 1 in 500 has.",
        file="screening.csv",
        settings=Settings(
            label="diagnosis",
            score=("test_score_mg_l",),
            positive="ill",
            cases="people",
            positive_name="ill person",
            unit="mg/L",
        ),
        simulated=True,
        goal={"best": "cost", "cost_fn": 5000, "cost_fp": 40, "today": 10},
        group="clinic",
    ),
    Sample(
        id="breast-cancer",
        title="Breast cancer",
        story="Two models rate 569 real tumours. Wisconsin data: Wolberg, Street and Mangasarian.",
        file="breast-cancer.csv",
        settings=Settings(
            label="diagnosis",
            score=("logistic_probability", "naive_bayes_score"),
            positive="malignant",
            cases="tumours",
            positive_name="malignant tumour",
        ),
        simulated=False,
        goal={"best": "cost", "cost_fn": 20, "cost_fp": 1, "today": 0.5},
        group="mean_radius",
    ),
    Sample(
        id="lesions",
        title="Skin lesions",
        story="A model rates 3,035 simulated skin lesions of 1,500 patients, in two cohorts.",
        file="lesions.csv",
        settings=Settings(
            label="diagnosis",
            score=("malignancy_probability",),
            positive="malignant",
            cluster="patient_id",
            cases="lesions",
            positive_name="cancer",
        ),
        simulated=True,
        goal={"best": "specificity", "min_recall": 0.8},
        group="cohort",
    ),
    Sample(
        id="loans",
        title="Loan defaults",
        story="A new model and an old one rate 12,000 simulated loans from five regions.",
        file="loans.csv",
        settings=Settings(
            label="is_default",
            score=("new_model_probability", "old_model_score"),
            positive="1",
            cases="loans",
            positive_name="default",
        ).changed(**{"group": "region"} if "group" in OPTIONS else {}),
        simulated=True,
        goal={"best": "cost", "cost_fn": 4000, "cost_fp": 600, "today": 0.5},
        group="region",
    ),
    Sample(
        id="moderation",
        title="Comment moderation",
        story="A model rates 3,000 simulated comments for four labels, and one may have several.",
        file="moderation.csv",
        settings=Settings(label="labels", cases="comments"),
        simulated=True,
    ),
    Sample(
        id="digits",
        title="Handwritten digits",
        story="A small model reads 1,797 real handwritten digits. UCI data: Alpaydin and Kaynak.",
        file="digits.csv",
        settings=Settings(
            label="true_label",
            score=tuple(f"prob_{digit}" for digit in range(10)),
            cases="images",
        ),
        simulated=False,
    ),
)

UNLABELLED = Sample(
    id="messages",
    title="Messages with no labels",
    story="A judge rates 6,000 simulated messages from customers. Which of them ask to cancel?",
    file="messages.csv",
    settings=Settings(cases="messages", positive_name="cancellation request"),
    simulated=True,
)
"""It has nothing to measure until the viewer labels it, and so opens as an upload would."""

SAMPLES: dict[str, Sample] = {sample.id: sample for sample in _ALL}
