import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from threading import Event
from typing import Any

import click

from specloom import service
from specloom.cli.output import emit, format_option, json_text, output_option
from specloom.judge.endpoint import Limits, endpoint_of, model_of
from specloom.judge.folder import read_stamp
from specloom.judge.review import Progress, Review, Tally
from specloom.judge.scoring import labelled_cases, score_json
from specloom.model import Options, UserError
from specloom.reports.check_json import SCHEMA, check_json
from specloom.reports.judge_run import dry_run_json, dry_run_text, judge_markdown, judge_text, score_text, tally_json
from specloom.text import Read, count, one_line
from specloom.workspace.targets import Selection, current_folder, options_from_environment, select

_EXIT_INTERRUPTED = 130
_PROGRESS_LINES = 10
_NO_MODEL = "(no model is set)"


@click.command("judge")
@click.argument("targets", nargs=-1, metavar="[PATH or SLUG]...")
@format_option("text", "markdown", "json")
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and how much. Send nothing.")
@click.option(
    "--rule",
    "rules",
    multiple=True,
    type=click.Choice(service.model_rules()),
    metavar="RULE",
    help="Ask only for this rule. May be repeated.",
)
@click.option("--refresh", is_flag=True, help="Ask again what the cache has answered.")
@click.option("--score", is_flag=True, help="Score the model on built-in planted contradictions and clean controls.")
@click.option(
    "--jobs", "-j", type=click.IntRange(1), metavar="N", help=f"Requests at a time.  [default: {Limits.jobs}]"
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help=f"For each request.  [default: {Limits.timeout}]",
)
@click.option(
    "--max-tokens", type=click.IntRange(1), metavar="N", help=f"For each reply.  [default: {Limits.max_tokens}]"
)
@output_option
def command(
    targets: tuple[str, ...],
    output_format: str,
    dry_run: bool,
    rules: tuple[str, ...],
    refresh: bool,
    score: bool,
    output: str | None,
    **chosen: Any,
) -> None:
    """Ask a language model what needs judgement.

    It sends excerpts of your specs and code to the OpenAI-compatible server at SPECLOOM_LLM_URL, for the model
    SPECLOOM_LLM_MODEL, with the key SPECLOOM_LLM_API_KEY if there is one. The answers are cached, and `check`, the
    gates and the editor show them.
    """
    if score and (targets or rules):
        raise click.UsageError("--score uses its own specs and rule, so it takes no path and no --rule")
    options = options_from_environment()
    limits = replace(Limits.from_environment(), **{name: value for name, value in chosen.items() if value})
    endpoint = endpoint_of(options) if options.llm_url or not dry_run else None
    if not dry_run:
        model_of(options)  # Refuses to go on without one.
    with labelled_cases() if score else nullcontext() as cases:
        selection = select([cases], Options()) if cases else select(targets, options)
        review = _review(selection, options, ("contradiction",) if score else rules)
        if dry_run or endpoint is None:
            plan = dry_run_json(review, review.due(refresh), endpoint.shown if endpoint else None, limits)
            emit(json_text({"schema": SCHEMA, **plan}) if output_format == "json" else dry_run_text(plan), output)
            return
        with _progress() as progress:
            tally = review.ask(endpoint, limits, progress, Event(), refresh=refresh)
        click.echo(one_line(f"Asked {count(tally.sent, 'question')}; {tally.cached} came from the cache"), err=True)
        read = selection.workspace.read
        emit(_score(review, tally, output_format) if score else _report(review, tally, output_format, read), output)
    if tally.is_cancelled:
        raise click.exceptions.Exit(_EXIT_INTERRUPTED)
    if tally.error:
        raise UserError(tally.error)


def _review(selection: Selection, options: Options, rules: tuple[str, ...]) -> Review:
    for finding in (finding for result in selection.empty for finding in result.findings):
        raise UserError(f"{finding.message}. {finding.suggestion}")
    # Only a dry run gets here with no model.
    stamps = (stamp.model for each in selection.locations if (stamp := read_stamp(each.path)))
    return service.model_review(
        selection.workspace, selection.locations, options.llm_model or next(stamps, _NO_MODEL), rules
    )


def _report(review: Review, tally: Tally, output_format: str, read: Read) -> str:
    results, base = review.results(), current_folder()
    if output_format == "json":
        return json_text({**check_json(results, base), "judge": tally_json(tally)})
    if output_format == "markdown":
        return judge_markdown(results, tally, base)
    return judge_text(results, tally, base, read)


def _score(review: Review, tally: Tally, output_format: str) -> str:
    scores = score_json(review.results())
    if output_format == "json":
        return json_text({"schema": SCHEMA, **scores, "judge": tally_json(tally)})
    return score_text(scores, tally)


@contextmanager
def _progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _log_progress
        return
    from rich import progress
    from rich.console import Console

    columns = ("Judging", progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _log_progress(done: int, total: int) -> None:
    if done % max(_PROGRESS_LINES, total // _PROGRESS_LINES) == 0 and done < total:
        click.echo(f"Judging: {done} of {count(total, 'question')}", err=True)
