"""A fitted model and a threshold, as one scikit-learn classifier."""

from typing import Any

from cutline.core import Targets
from cutline.data.extras import extra
from cutline.data.phrases import listed, quoted
from cutline.data.refusal import Refusal
from cutline.reading.recipe import recipe_in


def fixed_threshold(targets: Targets, model: Any) -> Any:
    selection = extra("sklearn.model_selection")
    if obstacle := _obstacle(targets):
        raise Refusal(
            f"A FixedThresholdClassifier cannot express {obstacle}. Use result.apply for new cases."
        )
    if (classes := getattr(model, "classes_", None)) is None:
        raise Refusal(f"This {type(model).__name__} has not been fitted. Fit it first.")
    analysis, about = targets.first, targets.about
    recipe = recipe_in(about, analysis.model)
    assert recipe and recipe.classes
    places = [recipe.classes.meant_by(str(each)) for each in classes]
    positive = about.classes.index(about.positive)
    if len(classes) != 2 or places.count(positive) != 1:
        raise Refusal(
            f"The model's classes are {listed(list(map(str, classes)))}. It needs two, and one of "
            f"them must be the positive class, {quoted(about.positive)}. Evaluate it with the "
            "labels that it was fitted on."
        )
    is_share = analysis.slice.may_be_probabilities
    if not hasattr(model, response := "predict_proba" if is_share else "decision_function"):
        raise Refusal(
            f"The scores are {'' if is_share else 'not '}probabilities, and this model has no "
            f"{response}, so the threshold is on another scale. Evaluate the model's own scores."
        )
    return selection.FixedThresholdClassifier(
        model,
        threshold=analysis.threshold,
        pos_label=list(getattr(classes, "tolist", lambda: classes)())[places.index(positive)],
        response_method=response,
    )


def _obstacle(targets: Targets) -> str | None:
    analysis, about = targets.first, targets.about
    found = {
        "a threshold for each of several labels": about.labels and not targets.only,
        "a choice among many classes": not targets.only,
        "predicted labels, which have no threshold": not analysis.has_scores,
        "a threshold for each of several models": len(about.scores) > 1,
        "a review band, which has two thresholds": analysis.review_point,
        "a rule that flags low scores": analysis.slice.lower_is_positive,
        "a rule on ratings": about.has_ranks,
        "a filter": about.where,
    }
    return next((name for name, applies in found.items() if applies), None)
