from __future__ import annotations

from collections.abc import Callable
from typing import Any, get_args

import click

from grewpy_srl.cli import common, outputs
from grewpy_srl.corpus.dates import Order
from grewpy_srl.render.report import kind_of_report, write_report
from grewpy_srl.report.files import EventFiles
from grewpy_srl.report.periods import Basis
from grewpy_srl.report.report import Report


def _list_option(name: str, help: str) -> Callable[[Any], Any]:
    def split(context: click.Context, option: click.Parameter, lists: tuple[str, ...]) -> list[str]:
        return [value.strip() for values in lists for value in values.split(",") if value.strip()]

    return click.option(name, metavar="A,B", multiple=True, callback=split, help=help)


def _conditions(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
    conditions: dict[str, list[str]] = {}
    for name, sign, value in (condition.partition("=") for condition in given):
        if not sign:
            raise click.BadParameter(f"`{name}` has no =; write it like outlet=Herald")
        conditions.setdefault(name.strip(), []).append(value)
    return conditions


@click.command("report")
@click.argument("events", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE", help="Counts (.tsv, .csv, .xlsx), a network (.gexf) or a page (.html).")
@_list_option("--by", "Count by more: year, month, source, or any column.")
@click.option("--actor", metavar="NAME", multiple=True, help="Only rows with this doer, undergoer or recipient.")
@click.option("--doer", metavar="NAME", multiple=True, help="Only what this actor did.")
@click.option("--undergoer", metavar="NAME", multiple=True, help="Only what was done to this actor.")
@click.option("--source", "source_entity", metavar="NAME", multiple=True, help="Only what this source says.")
@_list_option("--predicate", "Only these lemmas, in any category.")
@_list_option("--status", "Only these of: asserted, claimed, denied, open.")
@_list_option("--category", "These of: event, state, speech, support, all. Default: event.")
@click.option("--where", metavar="COLUMN=VALUE", multiple=True, callback=_conditions, help="Only rows with this value.")
@click.option(
    "--dates",
    type=click.Choice(get_args(Basis)),
    default="either",
    help="Whose date gives the year and the month. Default: the event's if it has one, else the document's.",
)
@click.option("--date-column", metavar="NAME", help="The column with the documents' dates. Default: doc_date.")
@click.option("--date-order", type=click.Choice(get_args(Order)), help="How to read a date like 03/04/2021.")
@click.option("--encoding", metavar="NAME", help="That of the table. Default: UTF-8.")
@outputs.force_option
def command(
    events: tuple[str, ...], output: str | None, by: list[str], where: dict[str, Any], force: bool, **options: Any
) -> None:
    """Turn a table of events into counts, a network or a page.

    EVENTS is what `apply --format events` wrote: files, folders, .gz, or - for standard input. In a name or a value,
    letter case does not matter and * is any text. Repeat an option to allow several.
    """
    kind, files = kind_of_report(output, by), EventFiles(events, options.pop("encoding"))
    files.check_output(output or "-")
    outputs.check(kind, force, output)
    dating = {name: options.pop(name) for name in ("dates", "date_column", "date_order")}
    report = Report(files, **dating).select(**options).select(**where)
    if common.to_terminal(output):
        from grewpy_srl.render.counts import counts_view

        common.emit("pretty", output, None, counts_view(report, by))
    else:
        write_report(report, output, *by)
    common.warn(report.notes)
