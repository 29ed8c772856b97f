"""The sample files, each with its story and the settings that read it."""

from dataclasses import dataclass
from pathlib import Path

from cutline.settings import Settings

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

    @property
    def path(self) -> Path:
        return SITE / "sample_data" / self.file


_ALL = (
    Sample(
        id="spam",
        title="Spam filter",
        story="A filter rates 5,000 simulated emails, and 3 in 10 of them are spam.",
        file="spam.csv",
        settings=Settings(
            label="label",
            score=("spam_probability",),
            positive="spam",
            cases="emails",
            positive_name="spam email",
        ),
        simulated=True,
    ),
    Sample(
        id="fraud",
        title="Card fraud",
        story="A model rates 100,000 simulated card payments, and 1 in 100 of them is a fraud.",
        file="fraud.csv",
        settings=Settings(
            label="is_fraud",
            score=("fraud_probability",),
            positive="1",
            cases="payments",
            positive_name="fraud",
        ),
        simulated=True,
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
            group="region",
            cases="loans",
            positive_name="default",
        ),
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

SAMPLES: dict[str, Sample] = {sample.id: sample for sample in _ALL}
