"""`cutline apply`."""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cutline.cli.flags import Parser, settings_of
from cutline.cli.inputs import load_named
from cutline.cli.output import (
    BROKEN_LIMIT,
    STATUSES,
    complain,
    refuse_overwriting,
    refuse_replacing,
    say,
)
from cutline.data.messages import printable
from cutline.data.refusal import Refusal
from cutline.settings import OPTIONS

if TYPE_CHECKING:
    from cutline.core import Labels
    from cutline.features.new_cases.job import Job


def apply(argv: Sequence[str]) -> int:
    """Write new cases as a ranked list, with a decision on each."""
    return 0 if _write_list(argv) else BROKEN_LIMIT


def _write_list(argv: Sequence[str]) -> bool:
    """False when a limit is not met."""
    arguments = _parser().read(argv)
    _check_inputs(arguments)
    settings, output = settings_of(arguments), arguments.output
    new, labelled = _new_cases(arguments), arguments.labelled

    from cutline.core import Labels
    from cutline.data.words import sentence_case
    from cutline.features.new_cases.job import audit_of, job_alone, job_from, top_of
    from cutline.features.new_cases.label_list import label_jobs
    from cutline.features.new_cases.ranked_list import ranked_list
    from cutline.features.new_cases.wording import is_too_many, outcome
    from cutline.loading import new_table, standard_input
    from cutline.render.result import Result
    from cutline.render.saving import save
    from cutline.render.table_files import writer_for
    from cutline.wording.limits import unmet

    top, audit, write = top_of(arguments.top), audit_of(arguments.audit), writer_for(output)
    source = standard_input() if new == "-" else new
    beside = [*labelled, arguments.labels_file, arguments.confirm_file]
    refuse_overwriting(output, [source, *arguments.files, *beside, arguments.settings])
    refuse_replacing(output, arguments.force)
    if labelled:
        dataset = load_named(Namespace(**vars(arguments) | {"files": labelled}), settings, output)
        targets = Result(dataset, settings)._targets
        table = new_table(source, settings, dataset.about)
        if isinstance(targets, Labels):
            return _write_labels(targets, label_jobs(targets, table, top, audit), arguments)
        job = job_from(targets.first, table, top)
    else:
        typed = [name for name in OPTIONS if getattr(arguments, name) is not None]
        job = job_alone(new_table(source, settings), settings, top, typed)
    job = job.with_audit(audit)
    data, notes = write(ranked_list(job.applied))
    job = replace(job, notes=(*job.notes, *notes))
    lines = [sentence_case(f"{job.words.decision(job.applied.rule.threshold)}.")]
    lines += [outcome(job.applied, job.words), f"Wrote {output}."]
    lines += [f"{'Warning' if n.level == 'warning' else 'Note'}: {n.text}" for n in job.notes]
    said = json.dumps(job.to_dict(), indent=2, allow_nan=False) if arguments.json else None
    broken = job.broken
    save(Path(output), data)
    say(said or "\n".join(map(printable, lines)))
    for check, sentence in broken:
        if is_too_many(check) and check in job.applied.checks:
            room = job.applied.room(check.limit)
            sentence += f" The list has them all. To flag only the top {room:,}, add --top {room}."
        complain(f"{unmet(check)} {sentence}")
    return not broken


def _write_labels(analysis: "Labels", jobs: dict[str, "Job"], arguments: Namespace) -> bool:
    from cutline.features.new_cases.label_list import label_list
    from cutline.features.new_cases.wording import outcome
    from cutline.render.saving import save
    from cutline.render.table_files import writer_for
    from cutline.wording.labels import cautions
    from cutline.wording.limits import unmet

    path = Path(arguments.output)
    data, notes = writer_for(path.name)(label_list(jobs))
    save(path, data)
    lines = [
        f"{name}, when {job.words.rule(job.applied.rule.threshold)}: "
        + outcome(job.applied, job.words)
        for name, job in jobs.items()
    ]
    lines += [f"Warning: {each}" for each in cautions(analysis)]
    lines += [f"Wrote {path}.", *(each.text for each in notes)]
    lines += [
        f"Warning, {n}: {x.text}" for n in jobs for x in jobs[n].notes if x.level == "warning"
    ]
    whole = {"labels": {n: job.to_dict() for n, job in jobs.items()}, "notes": cautions(analysis)}
    say(json.dumps(whole, indent=2) if arguments.json else "\n".join(map(printable, lines)))
    broken = [(name, *each) for name, job in jobs.items() for each in job.broken]
    for name, check, sentence in broken:
        complain(f"{unmet(check)} For {name}: {sentence}")
    return not broken


def _parser() -> Parser:
    parser = Parser(
        "cutline apply",
        "NEW -o LIST [--from FILE] [options]",
        "Write new cases as a ranked list, with the threshold's decision on each.",
        STATUSES,
    )
    parser.add_output("LIST", "a .csv, .xlsx or .parquet file")
    parser.add_argument(
        "--from",
        dest="labelled",
        metavar="FILE",
        help="labelled data: the rule is the one that `cutline evaluate FILE` gives",
    )
    parser.add_argument("--top", metavar="N", help="flag the N most positive instead")
    parser.add_argument(
        "--audit", metavar="N", help="mark N cases that are not flagged, to be checked too"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the summary")
    return parser


def _new_cases(arguments: Namespace) -> Any:
    """Saved work gives the new cases that it holds, or else its main file."""
    from cutline.saved_work import is_work, open_work

    if not is_work(new := arguments.files[0]):
        return new
    work = arguments.work if new == arguments.work_file else open_work(new)
    part = work.parts.get("new_cases")
    return part.files[0] if part and part.files else work.main


def _check_inputs(arguments: Namespace) -> None:
    """Leaves `labelled` as a list. Saved work alone gives both the rule and the new cases."""
    from cutline.saved_work import is_work

    if len(arguments.files) != 1:
        raise Refusal("Name one file of new cases. Give the labelled file with --from.")
    if not arguments.labelled and is_work(arguments.files[0]):
        arguments.labelled = arguments.files[0]
    if not arguments.output:
        raise Refusal("Say where to write the list, as in -o list.xlsx.")
    beside = [arguments.labels_file, arguments.confirm_file]
    if any(beside) and not arguments.labelled:
        raise Refusal("--labels-file and --confirm-file go with the file of --from. Give that too.")
    arguments.labelled = [arguments.labelled] if arguments.labelled else []


COMMANDS = {"apply": apply}
