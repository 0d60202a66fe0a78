from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common, grew, outputs
from grewpy_srl.cli.search import search_options, searching
from grewpy_srl.corpus.rewriting import tally_records, tally_rows, without_names
from grewpy_srl.corpus.tables import write_table
from grewpy_srl.render.matches import tally_view


@click.command("count", cls=grew.Command)
@grew.input_options
@grew.request_options
@common.format_option("pretty", "tsv", "json")
@search_options
def command(form: str | None, force: bool, **options: Any) -> None:
    """Count the matches of a request. Several requests give one table, with a column `request`."""
    output, keys = options["output"], options["keys"]
    form = common.choose_format(form, output, {"json": "json"}, "tsv")
    with searching(options) as run:
        outputs.check("count", force, output)
        common.check_ending(form, output)
        tally = run.count_each()
    tally, keys = (tally, ("request", *keys)) if len(run.queries) > 1 else (without_names(tally), keys)
    records = tally_records(tally, keys)
    if len(run.queries) > 1:
        records.sort(key=lambda record: record["request"])
    if form == "tsv":
        write_table(output, [*keys, "count"], tally_rows(records, keys))
    else:
        common.emit(form, output, records, tally_view(tally, keys))
