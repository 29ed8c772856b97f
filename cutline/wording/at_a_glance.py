"""A result in one line, with what failed first, since a test runner may cut it short."""

from cutline.core import Targets
from cutline.core.limits import Check
from cutline.data import numerals
from cutline.data.messages import printable
from cutline.data.phrases import counted
from cutline.wording.limits import checked, verdict


def at_a_glance(targets: Targets) -> str:
    unmet, said = [each for each in targets.checks if not each.met], []
    if unmet:
        said.append(f"{_failure(unmet[0])} {checked(unmet[0]).rstrip('.')}")
        said += [f"{len(unmet) - 1:,} more not met"] * (len(unmet) > 1)
    elif targets.checks:
        said.append(f"{counted(len(targets.checks), 'limit')} met")
    if only := targets.only:
        said += [only.words.rule(only.threshold)] if only.threshold is not None else []
        values = {id: only.value(id) for id in ("recall", "precision")}
        said += [f"{id} {numerals.percent(x)}" for id, x in values.items() if x is not None]
    else:
        said.append(f"{len(targets.each):,} {'labels' if targets.about.labels else 'classes'}")
    said.append(targets.about.estimated or counted(targets.about.rows))
    return " ".join(printable("; ".join(said)).split())


def _failure(check: Check) -> str:
    """Such as "min_recall is broken by 0.08."."""
    by = ""
    if check.verdict == "broken" and check.value is not None:
        by = f" by {numerals.exact(float(f'{abs(check.value - check.limit.wanted):.3g}'))}"
    return f"{check.limit.id} is {verdict(check).lower()}{by}."
