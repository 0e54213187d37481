import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from threading import Event
from typing import IO, Any

import click

from specloom import judging, service
from specloom.cli.output import emit, format_option, json_text, output_option
from specloom.judge.by_hand import hand_out
from specloom.judge.endpoint import Limits
from specloom.judge.models import Choice, chosen_model
from specloom.judge.prompt import LARGEST_REPLY
from specloom.judge.review import Progress, Review, Tally
from specloom.judge.scoring import labelled_cases, score_json
from specloom.model import Options, UserError
from specloom.reports.check_json import SCHEMA, check_json
from specloom.reports.judge_requests import dry_run_json, dry_run_text, requests_json, requests_text
from specloom.reports.judge_run import judge_markdown, judge_text, score_text, tally_json
from specloom.text import Source, UnreadableError, count, decode, one_line, paths
from specloom.workspace.selecting import select_specs
from specloom.workspace.targets import Selection, current_folder, options_from_environment
from specloom.workspace.writing import save

_EXIT_INTERRUPTED = 130
_PROGRESS_LINES = 10
_NO_MODEL = "(no model is set)"


@click.command("judge")
@click.argument("targets", nargs=-1, metavar="[PATH or SLUG]...")
@format_option("text", "markdown", "json")
@click.option("--request", is_flag=True, help="Print what to give a coding agent or a chat. Send nothing.")
@click.option("--answer", type=click.File("rb"), metavar="FILE", help="Take the reply to a request. - is stdin.")
@click.option("--save", "saves", is_flag=True, help="Also keep the review in the project, under .specloom/.")
@click.option("--dismiss", multiple=True, metavar="ID", help="Hide this finding from now on. May be repeated.")
@click.option("--restore", is_flag=True, help="Bring back the findings that were dismissed.")
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and how much. Send nothing.")
@click.option(
    "--rule",
    "rules",
    multiple=True,
    type=click.Choice(service.model_rules()),
    metavar="RULE",
    help="Ask only for this rule. May be repeated.",
)
@click.option("--refresh", is_flag=True, help="Read it all again, and not only what changed.")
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
@click.option("--max-tokens", type=click.IntRange(1), metavar="N", help="For each reply.  [default: as it needs]")
@click.option(
    "--context",
    type=click.IntRange(1),
    metavar="TOKENS",
    help=f"What the model can read. A larger bundle is split.  [default: {Limits.context}]",
)
@output_option
def command(
    targets: tuple[str, ...],
    output_format: str,
    request: bool,
    answer: IO[bytes] | None,
    saves: bool,
    dismiss: tuple[str, ...],
    restore: bool,
    dry_run: bool,
    rules: tuple[str, ...],
    refresh: bool,
    score: bool,
    output: str | None,
    **chosen: Any,
) -> None:
    """Have a language model review what a spec means.

    Any model will do. Give the output of --request to a coding agent or a chat, and its reply to --answer. Or set
    SPECLOOM_LLM_COMMAND to a program that answers a prompt, or SPECLOOM_LLM_URL, SPECLOOM_LLM_MODEL and
    SPECLOOM_LLM_API_KEY to an OpenAI-compatible server. `check`, the gates and the editor then show the findings, and
    the next run asks only about what changed.
    """
    _refuse_mixes(request=request, answer=answer, dismiss=dismiss, restore=restore, dry_run=dry_run)
    _refuse_mixes(request=request, answer=answer, dismiss=dismiss, restore=restore, score=score)
    _refuse_mixes(request=request, dry_run=dry_run, score=score, save=saves)
    if score and (targets or rules):
        raise click.UsageError("--score uses its own specs and rule, so it takes no path and no --rule")
    options = options_from_environment()
    limits = replace(Limits.of(options), **{name: value for name, value in chosen.items() if value})
    with labelled_cases() if score else nullcontext() as cases:
        selection = select_specs([cases], Options()) if cases else select_specs(targets, options)
        review = judging.review_of(selection.workspace, selection.locations, ("contradiction",) if score else rules)
        writes = []
        if request or dry_run:
            choice = chosen_model(replace(options, llm_model=options.llm_model or _NO_MODEL)) if dry_run else None
            emit(_unsent(review, limits, output_format, choice, refresh=refresh, dry_run=dry_run), output)
            return
        if answer:
            review, tally = judging.answer(selection.workspace, review, _reply(answer), limits)
        elif dismiss or restore:
            writes = judging.dismiss(review, dismiss) if dismiss else judging.restore(review)
            tally = review.plan(limits)[1]
        else:
            with _progress() as progress:
                choice = chosen_model(options)
                tally = judging.ask(review, choice, limits, progress, Event(), refresh=refresh, save=saves)
            click.echo(one_line(f"Asked {count(tally.sent, 'request')}; {tally.cached} answered before"), err=True)
        _write(selection, writes)
        _write(selection, judging.files_to_save(review) if saves else [])
        emit(
            _score(review, tally, output_format) if score else _report(review, tally, output_format, selection), output
        )
    if tally.is_cancelled:
        raise click.exceptions.Exit(_EXIT_INTERRUPTED)
    if tally.error:
        raise UserError(tally.error)


def _refuse_mixes(**flags: object) -> None:
    if len(given := [f"--{name.replace('_', '-')}" for name, value in flags.items() if value]) > 1:
        raise click.UsageError(f"{given[0]} and {given[1]} do not go together")


def _unsent(
    review: Review, limits: Limits, output_format: str, choice: Choice | None, *, refresh: bool, dry_run: bool
) -> str:
    setting = choice.setting if choice and choice.setting != _NO_MODEL else ""
    requests, tally = review.plan(limits, setting, refresh=refresh)
    for note in tally.notes:
        click.echo(one_line(note), err=True)
    if dry_run:
        plan = dry_run_json(requests, replace(tally, model=tally.model or _NO_MODEL), choice, limits)
        return json_text({"schema": SCHEMA, **plan}) if output_format == "json" else dry_run_text(plan)
    hand_out(requests)
    advice = f"{count(len(requests), 'request')}. Give each to a model, and its reply to: specloom judge --answer FILE"
    click.echo(advice if requests else "Nothing to ask: the review is up to date. --refresh asks again", err=True)
    listed = requests_json(requests, current_folder())
    return json_text({"schema": SCHEMA, "requests": listed}) if output_format == "json" else requests_text(listed)


def _reply(file: IO[bytes]) -> str:
    judging.require_short_reply(data := file.read(LARGEST_REPLY + 1))
    try:
        return decode("", data).text
    except UnreadableError as error:
        raise UserError(f"The reply {error.cause}. Write it as UTF-8") from None


def _write(selection: Selection, sources: Sequence[Source]) -> None:
    for source in sources:
        save(selection.workspace, source)
        click.echo(one_line(f"Saved {paths.relative(source.path, current_folder())}"), err=True)


def _report(review: Review, tally: Tally, output_format: str, selection: Selection) -> str:
    results, base = review.results(), current_folder()
    if output_format == "json":
        return json_text({**check_json(results, base), "judge": tally_json(tally)})
    if output_format == "markdown":
        return judge_markdown(results, tally, base)
    return judge_text(results, tally, base, selection.workspace.read)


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
        click.echo(f"Judging: {done} of {count(total, 'request')}", err=True)
