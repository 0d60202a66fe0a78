"""Options and behaviour that several commands share."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

from grewpy_srl.corpus.guard import protect_folder
from grewpy_srl.corpus.inputs import Corpus
from grewpy_srl.corpus.output import check_target, is_stream, open_output, printable
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.errors import Error
from grewpy_srl.graph import CONFIGS

if TYPE_CHECKING:
    from grewpy_srl.render.terminal import Screen, View

F = TypeVar("F", bound=Callable[..., Any])

corpus_argument = click.argument("corpus", nargs=-1, required=True)
output_option = click.option("-o", "--output", metavar="FILE", help="Write here; replaced only if the run succeeds.")
config_option = click.option(
    "--config",
    "-config",
    type=click.Choice(list(CONFIGS)),
    default="ud",
    show_default=True,
    help="How edge labels are spelled.",
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster at this address.")


def options(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def folder_option(name: str, pattern: str, **settings: Any) -> Callable[[F], F]:
    """Declare an option that may name a folder of inputs, whose files fit the pattern."""

    def protect(context: click.Context, option: click.Parameter, value: str | None) -> str | None:
        if value:
            protect_folder(value, pattern)
        return value

    return click.option(name, callback=protect, **settings)


def format_option(*choices: str) -> Callable[[F], F]:
    return click.option("--format", "form", type=click.Choice(choices), help="The form of the output.")


jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(1, 512), metavar="N", help="Processes. Default: all cores, for large input."
)
worker_options = options(
    jobs_option,
    click.option(
        "--on-error",
        type=click.Choice(["stop", "keep"]),
        default="stop",
        show_default=True,
        help="`keep` reports a bad sentence, passes it through and goes on.",
    ),
)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def to_terminal(output: str | None) -> bool:
    return output in (None, "-") and sys.stdout.isatty()


def choose_format(form: str | None, output: str | None, endings: Mapping[str, str], default: str) -> str:
    """Return the format asked for; else `pretty` on a terminal; else the one that the output's name suggests."""
    ending = (output or "").lower().removesuffix(".gz").rpartition(".")[2]
    if not form and "tsv" in endings and ending in ("csv", "xls", "xlsx"):
        raise click.UsageError(f"there is no .{ending} format; spreadsheets open a file named .tsv")
    return form or ("pretty" if to_terminal(output) else endings.get(ending, default))


def screen(output: str | None) -> Screen:
    from grewpy_srl.render.terminal import Screen

    return Screen(colour=to_terminal(output))


def emit(form: str | None, output: str | None, data: object, view: View) -> None:
    """Write a report as JSON, if that was asked for, or else for a reader."""
    as_json = choose_format(form, output, {"json": "json"}, "pretty") == "json"
    with open_output(output, rendered=not as_json) as write:
        write(json.dumps(data, ensure_ascii=False, indent=1) + "\n" if as_json else screen(output).show(view))


def open_corpus(paths: Iterable[str], options: Mapping[str, Any]) -> Corpus:
    """Open trees or, with --text among the options, documents."""
    reading = {name: value for name in ("text_column", "id_column", "encoding") if (value := options.get(name))}
    if reading and not options["text"]:
        raise click.UsageError(f"--{next(iter(reading)).replace('_', '-')} is for documents; add --text")
    if not options.get("text"):
        return Corpus(paths)
    from grewpy_srl.text.documents import Documents

    return Documents(paths, **reading)


@contextmanager
def running(
    paths: Iterable[str],
    output: str | None,
    jobs: int | None,
    on_error: str,
    scheduler: str | None = None,
    reading: Mapping[str, Any] | None = None,
    holds_input: bool = False,
    quiet: bool = False,
) -> Iterator[tuple[Corpus, Workers]]:
    """Yield the corpus and the workers, with a progress bar on a terminal that the results do not go to."""
    check_target(output)  # before the corpus is opened, since only that may be replaced
    corpus, skipped = open_corpus(paths, reading or {}), 0
    if output and (not is_stream(output) or os.path.isdir(output)):
        corpus.check_output(output, holds_input=holds_input)

    def report(error: Error) -> None:
        nonlocal skipped
        skipped += 1
        say(f"warning: {error}")

    with ExitStack() as stack:
        if sys.stderr.isatty() and not to_terminal(output) and not quiet:
            from grewpy_srl.render.terminal import progress_bars

            update, size = stack.enter_context(progress_bars()), corpus.size
            corpus.on_progress = lambda done: update("Working", done, size)
        yield corpus, Workers(jobs, scheduler, report if on_error == "keep" else None)
    if skipped:
        say(f"{skipped} bad {'paragraph' if reading and reading.get('text') else 'sentence'}(s) were passed over.")
