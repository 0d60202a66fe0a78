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
from grewpy_srl.corpus.inputs import Corpus, Inputs, ending_of
from grewpy_srl.corpus.output import check_target, is_stream, open_output, printable
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.errors import Error
from grewpy_srl.graph import CONFIGS

if TYPE_CHECKING:
    from grewpy_srl.render.terminal import Screen, View

F = TypeVar("F", bound=Callable[..., Any])

_FOR_DOCUMENTS = ("text_column", "id_column", "date_column", "keep_columns", "encoding")
_JSON, _TABLES = ("jsonl", "json", "ndjson"), ("tsv", "csv", "xlsx")
# The endings that say what a file holds, by the formats that they suit.
_ENDINGS = {"conllu": ("conllu", "conll", "conllup"), "jsonl": _JSON, "json": ("json",), "pretty": ("txt",)}
_ENDINGS |= {"tsv": _TABLES, "events": _TABLES}
TABLE_ENDINGS = dict.fromkeys(_TABLES, "tsv")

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


def keep_columns_option(purpose: str) -> Callable[[F], F]:
    def split(context: click.Context, option: click.Parameter, names: str | None) -> list[str]:
        return [name.strip() for name in (names or "").split(",") if name.strip()]

    return click.option("--keep-columns", metavar="A,B", callback=split, help=purpose)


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
    return form or ("pretty" if to_terminal(output) else endings.get(_ending(output), default))


def report_format(form: str | None, output: str | None) -> str:
    return choose_format(form, output, {"json": "json"}, "pretty")


def check_ending(form: str, output: str | None) -> None:
    """Refuse a name that promises another format."""
    if (ending := _ending(output)) == "xls":
        raise click.UsageError("Excel's old .xls cannot be written; name the file .xlsx")
    if ending != "txt" and any(ending in own for own in _ENDINGS.values()) and ending not in _ENDINGS[form]:
        raise click.UsageError(f"the name {output} contradicts the format {form}; end it in .{_ENDINGS[form][0]}")


def _ending(output: str | None) -> str:
    return "" if not output or is_folder(output) else ending_of(output)[1:]


def is_folder(output: str | None) -> bool:
    return bool(output and (output.endswith(("/", os.sep)) or os.path.isdir(output)))


def screen(output: str | None) -> Screen:
    from grewpy_srl.render.terminal import Screen

    return Screen(colour=to_terminal(output))


def emit(form: str | None, output: str | None, data: object, view: View) -> None:
    """Write a report as JSON, if that was asked for, or else for a reader."""
    as_json = report_format(form, output) == "json"
    with open_output(output, rendered=not as_json) as write:
        write(json.dumps(data, ensure_ascii=False, indent=1) + "\n" if as_json else screen(output).show(view))


def open_corpus(paths: Iterable[str], options: Mapping[str, Any]) -> Inputs[Any]:
    """Open trees or, with --text among the options, documents."""
    dating: dict[str, Any] = {name: options.get(name) for name in ("date", "date_order")}
    reading = {name: value for name in _FOR_DOCUMENTS if (value := options.get(name))}
    if reading and not options["text"]:
        raise click.UsageError(f"--{next(iter(reading)).replace('_', '-')} is for documents; add --text")
    if not options.get("text"):
        return Corpus(paths, **dating)
    from grewpy_srl.text.documents import Documents

    documents = Documents(paths, **reading, **dating)
    warn(documents.skipped)
    return documents


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"warning: {note}")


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
) -> Iterator[tuple[Inputs[Any], Workers]]:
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
    warn(corpus.notes)
    if skipped:
        say(f"{skipped} bad {'paragraph' if reading and reading.get('text') else 'sentence'}(s) were passed over.")
