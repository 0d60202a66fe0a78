from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common, grew, outputs
from grewpy_srl.corpus.rewriting import count, count_each, tally_records, tally_rows
from grewpy_srl.corpus.tables import write_table
from grewpy_srl.engine import Query
from grewpy_srl.render.matches import tally_view


@click.command("count", cls=grew.Command)
@grew.input_options
@grew.request_options
@common.format_option("pretty", "tsv", "json")
@common.config_option
@common.output_option
@outputs.force_option
@common.worker_options
def command(
    corpus: tuple[str, ...],
    inputs: tuple[str, ...],
    requests: tuple[str, ...],
    keys: tuple[str, ...],
    form: str | None,
    config: str,
    output: str | None,
    force: bool,
    **how: Any,
) -> None:
    """Count the matches of a request. Several requests give one table, with a column `request`."""
    queries = {request: Query.from_argument(request, config) for request in requests}
    form = common.choose_format(form, output, {"json": "json"}, "tsv")
    with common.running(grew.corpus_paths(corpus, inputs), output, **how) as (blocks, workers):
        outputs.check("count", force, output)
        common.check_ending(form, output)
        if len(queries) == 1:
            tally = count(queries[requests[0]], blocks, keys, workers)
        else:
            tally, keys = count_each(queries, blocks, keys, workers), ("request", *keys)
    records = tally_records(tally, keys)
    if len(queries) > 1:
        records.sort(key=lambda record: record["request"])
    if form == "tsv":
        write_table(output, [*keys, "count"], tally_rows(records, keys))
    else:
        common.emit(form, output, records, tally_view(tally, keys))
