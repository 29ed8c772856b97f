"""Exercises for each part of the course, with their answers. docs/teaching.md lists the same."""

EXERCISES: dict[str, str] = {
    "A model catches 30, misses 20, raises 10 false alarms and clears 940. Find its accuracy, "
    "precision, recall and F1.": "97.0%, 75.0%, 60.0% and 0.667.",
    "What accuracy does flagging nobody get on those cases? What precision?": (
        "95.0%. Precision is 0/0, so it has none."
    ),
    "A test has sensitivity 90% and specificity 91%. The illness affects 1 in 100. You are "
    "flagged: how likely are you to be ill?": (
        "9.2%: of 10,000 people, 90 are caught and 891 are false alarms."
    ),
    "With 40 caught, 10 missed, 30 false alarms and 20 cleared, the classes are balanced. Is F1 "
    "equal to accuracy?": (
        "No: 0.667 against 0.600. They agree only when as many are cleared as caught, or there "
        "are no mistakes."
    ),
    "A model catches all 50 positives and misses none, with 50 false alarms and 900 cleared. Is "
    "F-beta higher with β = 2 or β = 0.5?": (
        "With β = 2, which favours recall: 0.833 against 0.556."
    ),
    "A test set has 50 ill people and 5,000 healthy ones. Recall is 80%, give or take 11 points. "
    "What would halve that margin of error?": (
        "200 ill people. More healthy people would change nothing."
    ),
    "You pick the threshold that just catches 90% of the frauds in last month's data. Can you "
    "promise 90% next month?": (
        "No: it falls short about half the time. Aim higher, and check on cases kept aside."
    ),
    "A model is calibrated. A miss costs 400 and a false alarm costs 100. From what probability "
    "should you flag?": "From 20%, which is 100 / (100 + 400).",
}
