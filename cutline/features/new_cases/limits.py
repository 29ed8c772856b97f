"""The limits that need no labels, checked on new cases."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from cutline.core.grouping import Grouping
from cutline.core.limits import Check, limits_of
from cutline.core.measuring import Measurement
from cutline.core.workload import SPARE_SHARE
from cutline.data.refusal import Refusal
from cutline.metrics import Floats, Limit
from cutline.reading.dates import read_dates
from cutline.reading.new_cases import NewCases
from cutline.registry import Hook
from cutline.settings import Settings, amount_of
from cutline.settings.requirements import ON_NEW_CASES

if TYPE_CHECKING:
    from cutline.features.new_cases.ranking import Applied

GROUPS = Hook[Callable[[Measurement | None, Settings, NewCases], Grouping | str | None]](
    "measure", "new_case_groups"
)
"""Gives the groups to check a limit in, or else names the columns that they would need."""


def room(limit: Limit, scored: float) -> int:
    """The most of so many cases that a limit on work allows."""
    # 29% of 100 is 28.999… in floating point.
    return int(round(limit.wanted * (scored if limit.quantity.endswith("_share") else 1), 6))


def checks_on(applied: "Applied") -> tuple[Check, ...]:
    """A check has no value where the new cases lack the dates or groups that it needs."""
    ranking, settings, found = applied.ranking, applied.settings, []
    if limits := [each for each in limits_of(settings) if each.id in ON_NEW_CASES]:
        counts = 1.0 if ranking.cases.counts is None else ranking.cases.counts
        decisions = np.empty(len(ranking.order), np.int8)
        decisions[ranking.order] = applied.decisions()
        scored, flagged, reviewed = (
            np.where(each, counts, 0.0) for each in (decisions < 3, decisions == 0, decisions == 1)
        )
        for limit in limits:
            is_daily = limit.id == "max_per_day"
            on_reviews = limit.id == "max_reviewed" or (
                is_daily and applied.rule.review is not None
            )
            work = reviewed if on_reviews else flagged
            if is_daily:
                found.append(_daily(applied, limit, work, scored))
                continue
            found.append(_total(limit, float(work.sum()), float(scored.sum())))
            # A count that holds for all the cases holds in each group of them, but a share may not.
            for find in GROUPS.each() if limit.quantity.endswith("_share") else ():
                found += _in_groups(
                    find(applied.past, settings, ranking.cases), limit, work, scored
                )
    if settings.max_skipped is not None:
        wanted, is_share = amount_of(settings.max_skipped)
        value = ranking.skipped / ((ranking.scored + ranking.skipped or 1) if is_share else 1)
        limit = Limit("max_skipped", "skipped" + "_share" * is_share, wanted, False)
        found.append(Check(limit, value, value <= wanted))
    return tuple(found)


def _total(limit: Limit, work: float, scored: float) -> Check:
    whole = scored if limit.quantity.endswith("_share") else 1
    return Check(limit, work / (whole or 1), work <= room(limit, scored))


def _daily(applied: "Applied", limit: Limit, work: Floats, scored: Floats) -> Check:
    """Cases with no date could fall on any day, so the limit must hold wherever they fall."""
    cases, settings = applied.ranking.cases, applied.settings
    try:
        name = cases.table.find(settings.date or "")
        days = read_dates(name, cases.table.fetch([name])[name], settings.date_order).values
    except Refusal:
        days = np.full(len(cases.table), np.datetime64("NaT", "D"))
    days = days[cases.rows]
    dated = ~np.isnat(days) & (scored > 0)
    loads = np.bincount(np.unique(days[dated], return_inverse=True)[1], work[dated], 1)
    least = float(np.sort(loads)[::-1][math.floor(SPARE_SHARE * len(loads) + 1e-9)])
    most = least + float(work[~dated].sum())
    if most <= limit.wanted:
        return Check(limit, most, True)
    return Check(limit, least if least > limit.wanted else None, False)


def _in_groups(
    groups: Grouping | str | None, limit: Limit, work: Floats, scored: Floats
) -> list[Check]:
    if not isinstance(groups, Grouping):
        return [Check(limit, None, False, reason=groups)] if groups else []
    each = zip(
        groups.names, groups.sizes(work).tolist(), groups.sizes(scored).tolist(), strict=True
    )
    return [replace(_total(limit, own, size), group=name) for name, own, size in each if size]
