"""The settings that decide how a file becomes predictions. Changing one reads the file again."""

from dataclasses import dataclass

from cutline.settings.fields import one_of, option, parse_fields, switch, text, texts

COLUMNS = "columns (detected when left out)"
ROWS = "reading the rows"


@dataclass(frozen=True, kw_only=True)
class ReadingSettings:
    label: str | None = option(None, COLUMNS, "The truth column", "the true labels", text, "COLUMN")
    score: tuple[str, ...] = option(
        (), COLUMNS, "The score column", "the scores; repeat it to compare models", texts, "COLUMN"
    )
    predicted: str | None = option(
        None,
        COLUMNS,
        "The predicted column",
        "predicted labels, in place of scores",
        text,
        "COLUMN",
    )
    positive: str | None = option(
        None, COLUMNS, "The positive class", "the class to be caught", text, "CLASS"
    )
    id: str | None = option(
        None, COLUMNS, "The id column", "the column that joins two files", text, "COLUMN"
    )
    weight: str | None = option(
        None, ROWS, "The weight column", "how much each row weighs", text, "COLUMN"
    )
    count: str | None = option(
        None, ROWS, "The count column", "how many cases each row stands for", text, "COLUMN"
    )
    sheet: str | None = option(None, ROWS, "The sheet", "a workbook's sheet", text, "NAME")
    decimal: str | None = option(
        None,
        ROWS,
        "The decimal mark",
        "point or comma, when numbers such as 1,234 could be read both ways",
        one_of("point", "comma"),
        "MARK",
    )
    score_means: str | None = option(
        None,
        ROWS,
        "The score's meaning",
        "positive (higher means positive) or confidence (in the predicted class)",
        one_of("positive", "confidence"),
        "MEANING",
    )
    missing_as_negative: bool = option(
        False, ROWS, "Missing as negative", "count rows without a true label as negative", switch
    )

    def __post_init__(self) -> None:
        parse_fields(self)
