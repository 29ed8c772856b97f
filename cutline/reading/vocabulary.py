"""What the words in column names and cells suggest. Detection weighs this against the values."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

from cutline.data import roles


def normalized(text: str, form: Literal["NFC", "NFKD"] = "NFC") -> str:
    """With é always stored the same way, whether it was typed as one character or two."""
    # Normalising a run of accents takes time in the square of its length.
    return unicodedata.normalize(form, text) if len(text) <= 1000 else text


def plain(text: str) -> str:
    """In lower case and without accents."""
    return normalized(re.sub("[\u0300-\u036f]", "", normalized(text.casefold(), "NFKD")))


def words_of(name: str) -> tuple[str, ...]:
    """`P_Target1` is p, target, 1. The sign of −1 is kept, and 1.0 is 1."""
    return _words_of(name[:200])


@lru_cache(maxsize=4096)
def _words_of(name: str) -> tuple[str, ...]:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    # Chinese and Japanese put no spaces between words.
    name = re.sub("真实|实际|预测|予測|标签|类别|概率|確率|置信度", r" \g<0> ", name)
    name = re.sub(r"(?<=\d)\.0+(?!\d)", "", name)
    return tuple(re.findall(r"(?<![^\W_])-\d+|\d+|[^\W\d_]+", plain(name)))


def _set(words: str) -> frozenset[str]:
    return frozenset(plain(words).split())


# Column names
SURELY_TRUTH = _set(
    "true truth actual actuals observed obs gold ground groundtruth gt ytrue ytest truelabel real "
    "reference references expected confirmed tatsächlich wahr wahrheit ist beobachtet réel réelle "
    "gerçek aktual "
    "vérité observé verdadero verdad observado reale werkelijk 真实 实际 истинный 実際 正解 факт "
    "실제 정답 rzeczywista skutečnost"
)
TRUTH = _set(
    "label labels target targets y outcome étiquette etiqueta rótulo ziel cible 标签 метка"
)
MAYBE_TRUTH = _set(
    "class response status result event diagnosis category klasse classe clase ergebnis resultado "
    "résultat diagnose survived survival death mortality purchase exited attrition класс 类别"
)
HUMAN = _set("human manual expert annotator annotated")
CHECKED = _set("final correct verified adjudicated consensus reviewed corrected golden")
MACHINE = _set("gpt chatgpt llm llama claude gemini judge auto machine pseudo tool")
REMARKS = _set("note notes comment comments remark remarks description reason error errors")
PERCENT = _set("percent percentage pct")
FILLER = _set("y is has test val valid value values class label labels id ids name the of col 值")
PREDICTED = _set(
    "pred preds predict predicted prediction predictions ypred yhat hat assigned scored estimate "
    "estimated forecast guess output outputs decision flagged alert inferred classified "
    "classification "
    "into pgr fitted likely vorhersage vorhergesagt prognose prédit prédite predicho predicción "
    "previsto previsão predizione voorspelling 预测 予測 прогноз tahmin 예측 предсказанный "
    "predicha predita prediksi predição previsione предсказание"
)
MAYBE_PREDICTED = _set("classification classified decision assigned")
"""A person's verdict is as often called by these."""
PROBABILITY = _set(
    "p pr prob probs proba probas probability probabilities yprob phat likelihood propensity "
    "posterior softmax sigmoid chance pd ip wahrscheinlichkeit probabilité probabilidad "
    "olasılık pravděpodobnost "
    "probabilidade probabilità kans sannolikhet prawdopodobieństwo вероятность 概率 確率 "
    "확률 πιθανότητα"
)
CONFIDENCE = _set("confidence confidences conf certainty konfidenz confiance confianza 置信度")
LOGIT = _set("logit logits logodds raw margin log formula")
DISTANCE = _set("distance dist dissimilarity")
P_VALUE = _set("pvalue pval padj qvalue qval fdr")
MEASURES = DISTANCE | _set("similarity reconstruction")
"""A model that matches or reconstructs gives these as its score."""
KINDS_OF_MEASURE = _set("cosine cos euclidean error loss")
OUTLIER = _set("outlier outliers anomaly anomalies novelty isolation iforest lof ocsvm function")
SCORE = _set(
    "score scores yscore risk rating logit logits logodds odds decision function pre punktzahl "
    "risiko risque riesgo puntuación puntaje pontuação punteggio 得分 分数 スコア"
)
MODEL = _set(
    "model classifier baseline champion challenger xgb xgboost lgb lgbm lightgbm catboost gbm rf "
    "forest lr logreg logistic glm svm svc knn nn mlp cnn bert bayes ensemble modell modèle modelo "
    "ai boost oof adaboost gbdt randomforest lstm resnet densenet efficientnet roberta distilbert"
)
KINDS_OF_MODEL = _set(
    "random tree regression naive linear gradient neural network xg light cat ada"
)
"""Parts of a model's name that say nothing alone."""
ID = _set("id ids idx index uuid guid key row rowid inst instance unnamed nr identifier")
NOT_A_SCORE = roles.ROLES["weight"].words | _set(
    "loss error resid residual threshold cutoff fold rank date time timestamp year version count"
)
ABOUT_A_SCORE = _set("threshold cutoff std stdev sd se stderr variance auc")
"""No score even beside a word for one, as in prob_threshold."""
FROM_A_SCORE = _set("percentile decile quantile rank band bin bucket lower upper lcl ucl")
NOT_TRUTH = _set(
    "sex gender male female race region site country group segment fold split set resample model "
    "correct error match version age weight count n ai partition config"
)
PARTS = _set("split set subset dataset partition sample role")
NEGATION = _set("not no non nicht kein un without")
GENERIC = SURELY_TRUTH.union(
    TRUTH, HUMAN, CHECKED, PREDICTED, PROBABILITY, CONFIDENCE, SCORE, LOGIT, FILLER
)
"""Words that say what kind of column this is, and not what it is about."""
ROLES = SURELY_TRUTH | TRUTH | MAYBE_TRUTH | PREDICTED | PROBABILITY | CONFIDENCE | SCORE | ID

# Cells
MIDNIGHT = " 00:00:00"
UNKNOWN_ZONE = " UTC, for the unknown zone "
"""Stands between a time and its zone, in the text that such a column is turned into."""
OPPOSITES = dict(
    pair.split("/")
    for pair in plain(
        "0/1 -1/1 false/true no/yes n/y f/t negative/positive neg/pos -/+ nein/ja falsch/wahr "
        "non/oui faux/vrai falso/verdadero não/sim nee/ja nej/ja nei/ja nie/tak onwaar/waar "
        "negativ/positiv négatif/positif negativo/positivo нет/да ложь/истина 否/是 いいえ/はい "
        "hayır/evet falskt/sant fałsz/prawda label_0/label_1 __label__0/__label__1 x0/x1 "
        "ne/ano όχι/ναι nem/igen 陰性/陽性 阴性/阳性 음성/양성 아니오/예"
    ).split()
)
NO = frozenset(OPPOSITES)
YES = frozenset(OPPOSITES.values()) | _set("sí vero verdadeiro j")
SOUGHT = _set(
    "fraud fraudulent betrug fraude frode spam phishing malicious malware attack anomaly outlier "
    "toxic churn churned default defaulted disease diseased sick ill krank malade enfermo cancer "
    "malignant abnormal abnorm infected defect defective present detected died dead converted"
)
ORDINARY = _set(
    "none normal norm benign healthy gesund sain sano legit legitimate genuine ham clean ok "
    "control absent other"
)
GAPS = frozenset(
    ["", "?", ".", "--", "---", "–", "—", "...", "…", "\\n", "nan", "-nan", "nat", "<na>", "<null>"]
) | _set("(null) (blank) [null] <nil> undefined")
IGNORE = "-100"
"""The label that PyTorch and Hugging Face give to a row that is not to be judged."""
ABSTENTIONS = _set("unknown")
"""As a predicted label this is an answer, and no gap."""
GAPS_OR_CLASSES = frozenset(["not available", "not applicable", "no data"]) | _set(
    "- na n/a n.a. n.a none null nil missing unknown unlabeled unlabelled pending tbd k.a. n.d. n/d"
    " skip skipped unsure"
)
SPREADSHEET_ERROR = re.compile(r"#(n/?a( n/a)?|nv|n/d|[\w/¡]+[!?]|#+)")
TOTAL = re.compile(
    r"(grand |overall )?(totals?|totale|totaal|totaux|sum|summe|somme|suma|gesamt\w*|average|avg"
    r"|count|mean|mittelwert|moyenne|promedio|итого|合计|合計)( rows| count)?\s*(:.*|\(.*\))?"
)


def is_gap(cell: str) -> bool:
    """Whether a cell can only mean "no value"."""
    text = cell.strip().casefold()
    return text in GAPS or bool(SPREADSHEET_ERROR.fullmatch(text))


def may_be_gap(cell: str) -> bool:
    return is_gap(cell) or cell.strip().casefold() in GAPS_OR_CLASSES


def yes_or_no(key: str, column: Collection[str]) -> bool | None:
    """Like `polarity`, but −1 is yes in a column without 1, which is how Access writes it."""
    return True if key == "-1" and not any(map(polarity, column)) else polarity(key)


def polarity(key: str) -> bool | None:
    """True for a way to write yes, False for a way to write no."""
    word = plain(key)
    return True if word in YES else False if word in NO else None


def is_ranked_list(names: Collection[str]) -> bool:
    """Whether these are the columns of a list that `cutline apply` wrote."""
    return {"decision", "rank"} <= set(names)
