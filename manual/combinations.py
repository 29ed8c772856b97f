"""The page on which options go together, made from the plan's own table."""

from cutline.settings.options import flag_of
from cutline.settings.plan import every_requirement
from cutline.settings.requirements import CONFLICTS, Effect
from manual.markdown import codes, table

_OPENING = """# Which options go together

Every option has an effect, or Cutline says why not. The command, the library and the app all follow
these tables. Whatever they do not list works. Groups, dates, splits, folds, clusters, amounts, weak
spots and limits apply to each of many classes, and to each of several labels."""


def page() -> str:
    parts = [_OPENING]
    for effect in Effect:
        rows = [
            (each.options, each.because) for each in every_requirement() if each.effect is effect
        ]
        if effect is Effect.REFUSED:
            rows += [(pair, f"they are given together: {why}") for pair, why in CONFLICTS.items()]
        lines = [(codes(map(flag_of, names)), why) for names, why in rows]
        parts += [f"## {effect.value.capitalize()}", table(("Options", "Because"), lines)]
    return "\n\n".join(parts)
