"""The page of the library, made from its signatures and docstrings."""

import inspect
from collections.abc import Iterator
from typing import Any, get_args

import cutline
from cutline.evaluation import Chart
from cutline.metrics import sweep
from cutline.render.frames import TABLES
from manual.markdown import codes

_OPENING = """# The library

[From a model to a gate in CI](python.md) is the guide. What this page lists is public, and nothing
else is. `**options` are [the command's](options.md), with `_` for `-`. An unknown one raises
`TypeError`.

```python
import cutline

result = cutline.evaluate([1, 0, 1, 0], [0.9, 0.6, 0.4, 0.1], best="fbeta", beta=2)
assert result.threshold == 0.2

cutline.evaluate("sample_data/fraud.csv", label="is_fraud", score="fraud_probability")
```"""
_CHOICES = {"to_figure": get_args(Chart), "to_frame": TABLES}
_OF_A_SWEEP = ("roc_auc", "average_precision", "at", "best")


def page() -> str:
    parts = [_OPENING]
    public = {name: getattr(cutline, name) for name in cutline.__all__}
    for name, each in sorted(public.items(), key=lambda pair: inspect.isclass(pair[1])):
        parts += _entry(f"## cutline.{name}", each)
        if inspect.isclass(each):
            for member in (member for member in dir(each) if not member.startswith("_")):
                parts += _entry(f"### {member}", getattr(each, member))
                parts += [f"Choose from {codes(_CHOICES[member])}."] if member in _CHOICES else []
    parts += _entry("## cutline.metrics.sweep", sweep)
    parts.append("`at` and `best` return an object with `threshold`, `tp`, `fp`, `fn` and `tn`.")
    for member in _OF_A_SWEEP:
        parts += _entry(f"### {member}", getattr(type(sweep([1, 0], [1, 0])), member))
    return "\n\n".join(parts)


def _entry(heading: str, thing: Any) -> Iterator[str]:
    yield heading
    if inspect.isfunction(thing):
        given = inspect.signature(thing).parameters.values()
        plain = [each.replace(annotation=each.empty) for each in given if each.name != "self"]
        yield f"`{thing.__name__}{inspect.Signature(plain)}`"
    yield inspect.cleandoc(thing.__doc__)
