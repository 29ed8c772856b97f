"""Write every sample in this folder: `python sample_data/make.py [FOLDER]`. Needs scikit-learn."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SEED = 7

Floats = NDArray[np.float64]
Truth = NDArray[np.bool_]


def decimals(values: Floats, places: int) -> list[str]:
    return [f"{value:.{places}f}" for value in values]


def probabilities(values: Floats, places: int) -> list[str]:
    """Rounding must not claim certainty: one wrong 0 or 1 makes the log loss infinite."""
    step = 10.0**-places
    return decimals(np.clip(values, step, 1 - step), places)


def logistic(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def exactly(positives: int, rows: int, random: np.random.Generator) -> Truth:
    return random.permutation(rows) < positives


def out_of_fold(model: Any, features: Floats, classes: NDArray[Any]) -> Floats:
    """Each row's class probabilities, from a fit that never saw that row."""
    folds = StratifiedKFold(5, shuffle=True, random_state=SEED)
    return np.asarray(cross_val_predict(model, features, classes, cv=folds, method="predict_proba"))


def breast_cancer() -> pd.DataFrame:
    data = load_breast_cancer(as_frame=True)
    malignant = data.target_names[data.target] == "malignant"
    # With all 30 measurements a model is nearly perfect, which leaves no threshold to choose.
    features = data.data[["mean radius", "mean texture", "mean smoothness"]].to_numpy()
    regression = make_pipeline(StandardScaler(), LogisticRegression())
    # One name says "probability", so that an upload opens on that model without a question.
    models = {"logistic_probability": regression, "naive_bayes_score": GaussianNB()}
    return pd.DataFrame(
        {
            "tumour_id": np.arange(1, len(malignant) + 1),
            "mean_radius": data.data["mean radius"],
            "mean_texture": data.data["mean texture"],
            "diagnosis": np.where(malignant, "malignant", "benign"),
        }
        | {
            name: probabilities(out_of_fold(model, features, malignant)[:, 1], 4)
            for name, model in models.items()
        }
    )


def digits() -> pd.DataFrame:
    data = load_digits()
    # Six components of the 64 pixels lose enough detail to confuse similar digits.
    model = make_pipeline(PCA(6, svd_solver="full"), StandardScaler(), LogisticRegression())
    predicted = out_of_fold(model, data.data, data.target)
    return pd.DataFrame(
        {
            "image_id": np.arange(1, len(data.target) + 1),
            "ink": data.data.sum(axis=1).astype(int),
            "true_label": data.target,
        }
        | {f"prob_{digit}": probabilities(predicted[:, digit], 5) for digit in range(10)}
    )


def screening() -> pd.DataFrame:
    random = np.random.default_rng(SEED)
    rows = 20_000
    ill = exactly(rows // 500, rows, random)
    return pd.DataFrame(
        {
            "person_id": np.arange(1, rows + 1),
            "age": np.clip(random.normal(57 + 6 * ill, 10), 30, 90).astype(int),
            "clinic": random.choice(["Central", "Harbour", "Hillside", "Riverside"], rows),
            "diagnosis": np.where(ill, "ill", "healthy"),
            "test_score_mg_l": decimals(random.lognormal(0.7 + 1.6 * ill, 0.6), 2),
        }
    )


def fraud() -> pd.DataFrame:
    random = np.random.default_rng(SEED)
    rows, rate = 100_000, 0.01
    is_fraud = exactly(round(rows * rate), rows, random)
    # A few frauds are blatant and most are subtle. Each kind shifts one normal signal.
    shifts, shares = np.array([4.2, 1.85]), np.array([0.25, 0.75])
    signal = random.normal(size=rows) + is_fraud * random.choice(shifts, rows, p=shares)
    # Bayes' rule on that mixture, so that the probabilities are calibrated.
    likelihood_ratio = np.exp(np.outer(signal, shifts) - shifts**2 / 2) @ shares
    channels = ["shop", "online", "phone"]
    return pd.DataFrame(
        {
            "payment_id": np.arange(1, rows + 1),
            "amount": decimals(0.5 + random.lognormal(3.4 + 1.4 * is_fraud, 1.1), 2),
            "channel": np.where(
                is_fraud,
                random.choice(channels, rows, p=[0.25, 0.6, 0.15]),
                random.choice(channels, rows, p=[0.6, 0.32, 0.08]),
            ),
            "is_fraud": is_fraud.astype(int),
            "fraud_probability": probabilities(
                logistic(np.log(likelihood_ratio * rate / (1 - rate))), 5
            ),
        }
    )


def payments() -> pd.DataFrame:
    random = np.random.default_rng(SEED)
    rows, rate, shift = 24_000, 0.09, 2.7
    day = np.datetime64("2025-01-01") + np.sort(random.integers(365, size=rows))
    is_fraud = random.random(rows) < rate
    channel = random.choice(["shop", "web", "app"], rows, p=[0.3, 0.35, 0.35])
    # From August, frauds in the app look almost like any other payment.
    is_disguised = (channel == "app") & (day >= np.datetime64("2025-08-01"))
    signal = random.normal(is_fraud * np.where(is_disguised, 0.6, shift))
    log_odds = shift * signal - shift**2 / 2 + np.log(rate / (1 - rate))
    label = np.where(is_fraud, "fraud", "genuine")
    return pd.DataFrame(
        {
            "date": day.astype(str),
            "channel": channel,
            # The larger frauds are the subtler ones.
            "amount": decimals(random.lognormal(3.6 + is_fraud * (1.7 - 0.25 * signal), 0.8), 2),
            "label": np.where(day < np.datetime64("2025-12-17"), label, ""),
            "fraud_probability": probabilities(logistic(log_odds), 4),
        }
    )


def spam() -> pd.DataFrame:
    random = np.random.default_rng(SEED)
    rows, rate, shift = 5_000, 0.3, 1.9
    is_spam = exactly(round(rows * rate), rows, random)
    signal = random.normal(shift * is_spam)
    log_odds = shift * signal - shift**2 / 2 + np.log(rate / (1 - rate))
    return pd.DataFrame(
        {
            "email_id": np.arange(1, rows + 1),
            "mailbox": random.choice(["personal", "sales", "support"], rows, p=[0.5, 0.2, 0.3]),
            "links": random.poisson(np.exp(0.6 + 0.4 * signal)),
            "label": np.where(is_spam, "spam", "not spam"),
            # A timid model: scores shrunk towards 0.5 make two humps instead of two spikes.
            "spam_probability": probabilities(logistic(0.6 * log_odds), 4),
        }
    )


def loans() -> pd.DataFrame:
    random = np.random.default_rng(SEED)
    rows = 12_000
    regions = np.array(["North", "South", "East", "West", "Islands", ""])
    region = random.choice(len(regions), rows, p=[0.3, 0.27, 0.22, 0.177, 0.008, 0.025])
    regional_risk = np.array([-0.5, 0.6, 0.0, -0.1, 0.3, 0.1])[region]
    age = np.clip(19 + random.gamma(3.5, 6.5, rows), 19, 80).astype(int)
    risk = -2.9 + regional_risk - 0.02 * (age - 42) + random.normal(0, 1.6, rows)
    defaulted = random.random(rows) < logistic(risk)
    old_points = 500 + 55 * (risk + 2.9 + random.normal(0, 1.2, rows))
    return pd.DataFrame(
        {
            "loan_id": [f"L{number:05}" for number in range(1, rows + 1)],
            "region": regions[region],
            "age": age,
            "amount": 500 + 100 * np.round(random.lognormal(4.3, 0.7, rows)).astype(int),
            "is_default": defaulted.astype(int),
            "new_model_probability": probabilities(logistic(risk + random.normal(0, 0.3, rows)), 4),
            "old_model_score": np.clip(np.round(old_points), 0, 1000).astype(int),
        }
    )


def lesions() -> pd.DataFrame:
    random = np.random.default_rng(SEED)
    patients = 1_500
    patient = np.repeat(np.arange(patients), random.integers(1, 4, patients))
    # One patient's lesions share a risk, and the way that they look to the model.
    risk, look = random.normal(-1.6, 1.0, patients), random.normal(0, 0.6, patients)
    malignant = random.random(len(patient)) < logistic(risk[patient])
    signal = 1.9 * malignant + look[patient] + random.normal(0, 0.8, len(patient))
    return pd.DataFrame(
        {
            "patient_id": [f"P{number + 1:04}" for number in patient],
            "cohort": np.where(patient < 800, "development", "validation"),
            "diagnosis": np.where(malignant, "malignant", "benign"),
            # An overconfident model: calibrated log-odds would be two thirds of these.
            "malignancy_probability": probabilities(logistic(1.5 * (1.9 * signal - 3.1)), 4),
        }
    )


def moderation() -> pd.DataFrame:
    random = np.random.default_rng(SEED)
    rows = 3_000
    kinds = {
        "spam": (0.2, 2.6),
        "rude": (0.12, 1.8),
        "off_topic": (0.15, 1.1),
        "spoiler": (0.03, 2),
    }
    heat = random.normal(size=rows)
    truth = {
        n: random.random(rows) < logistic(np.log(r) + 0.8 * heat) for n, (r, _) in kinds.items()
    }
    topics = random.choice(["tea", "trains", "gardens", "chess", "bread"], rows)
    table = {
        "comment": [f"A comment about {each}" for each in topics],
        "labels": [";".join(name for name in kinds if truth[name][row]) for row in range(rows)],
    }
    for name, (rate, gap) in kinds.items():
        log_odds = gap * random.normal(gap * truth[name]) - gap**2 / 2 + np.log(rate)
        table[f"prob_{name}"] = probabilities(logistic(log_odds), 4)
    return pd.DataFrame(table)


def _customers(first: int, rows: int) -> pd.DataFrame:
    random = np.random.default_rng([SEED, first])
    is_monthly, months = random.random(rows) < 0.55, random.integers(1, 73, rows)
    chance = logistic(-2.7 + 1.1 * is_monthly - 0.015 * months + random.normal(0, 1.3, rows))
    return pd.DataFrame(
        {
            "customer_id": [f"{number:06}" for number in range(first, first + rows)],
            "plan": np.where(is_monthly, "monthly", "yearly"),
            "months_as_customer": months,
            "churn_probability": probabilities(chance, 5),
            "churned": (random.random(rows) < chance).astype(int),
        }
    )


def churn() -> pd.DataFrame:
    return _customers(1, 4_000)


def churn_next_month() -> pd.DataFrame:
    """There are more customers, so last month's threshold breaks a budget."""
    return _customers(4_001, 4_500).assign(churned="")


_CANCELS = (
    "Please cancel my {plan} today.",
    "I want to end my {plan} at the end of this month.",
    "Close my account and stop charging my card.",
    "We are moving to another provider, so terminate our {plan}.",
    "Do not renew my {plan}. I am done with it.",
    "I no longer need the {plan}. Take this as my notice.",
)
_SOUNDS_LIKE_IT = (
    "I do not want to cancel, only to change my {plan}.",
    "Please cancel the engineer's visit on {day}. I fixed it myself.",
    "You cancelled my {plan} by mistake. Please put it back.",
    "I was thinking of leaving, but the new offer made me stay.",
    "How do I stop the weekly emails? I am happy with the {plan} itself.",
)
_OTHERS = (
    "My invoice from {day} shows the wrong address.",
    "Can I add a second user to my {plan}?",
    "The app has been slow since {day}.",
    "I forgot my password, and the link to reset it has expired.",
    "I was charged twice on {day}. Please refund one of them.",
    "When does the discount on my {plan} end?",
    "Thank you for the quick help on {day}.",
    "How do I pay for my {plan} with another card?",
)


def messages() -> pd.DataFrame:
    """The truth is in each text alone: 1 in 20 asks to cancel, and as many only sound like it."""
    random, rows = np.random.default_rng(SEED), 6_000
    kinds = random.choice(3, rows, p=[0.05, 0.05, 0.9])
    starts = ("", "", "Hello. ", "Hi there. ", "Good morning. ")
    ends = ("", "", " Thanks.", " Please confirm by email.", " This is my second message.")
    texts = [
        random.choice(starts)
        + str(random.choice((_CANCELS, _SOUNDS_LIKE_IT, _OTHERS)[kind])).format(
            plan=random.choice(["subscription", "contract", "family plan", "membership"]),
            day=random.choice(["Monday", "Tuesday", "Friday", "Saturday"]),
        )
        + random.choice(ends)
        for kind in kinds
    ]
    log_odds = np.array([1.0, -1.5, -4.5])[kinds] + 1.4 * random.normal(size=rows)
    return pd.DataFrame(
        {
            "message_id": np.arange(1, rows + 1),
            "channel": random.choice(["email", "chat"], rows),
            "text": texts,
            "judge_score": probabilities(logistic(log_odds), 4),
        }
    )


def main(folder: Path) -> None:
    for make in (
        breast_cancer,
        churn,
        churn_next_month,
        digits,
        fraud,
        lesions,
        loans,
        messages,
        moderation,
        payments,
        screening,
        spam,
    ):
        name = make.__name__.replace("_", "-")
        make().to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
