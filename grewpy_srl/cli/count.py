from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common, grew
from grewpy_srl.corpus.output import open_output
from grewpy_srl.corpus.rewriting import count, count_each, tally_records, tally_tsv
from grewpy_srl.engine import Query
from grewpy_srl.render.matches import tally_view


@click.command("count", cls=grew.Command)
@grew.input_options
@grew.request_options
@common.format_option("pretty", "tsv", "json")
@common.config_option
@common.output_option
@common.worker_options
def command(
    corpus: tuple[str, ...],
    inputs: tuple[str, ...],
    requests: tuple[str, ...],
    keys: tuple[str, ...],
    form: str | None,
    config: str,
    output: str | None,
    **how: Any,
) -> None:
    """Count the matches of a request. Several requests give one table, with a column `request`."""
    queries = {request: Query.from_argument(request, config) for request in requests}
    with common.running(grew.corpus_paths(corpus, inputs), output, **how) as (blocks, workers):
        if len(queries) == 1:
            tally = count(queries[requests[0]], blocks, keys, workers)
        else:
            tally, keys = count_each(queries, blocks, keys, workers), ("request", *keys)
    records, form = tally_records(tally, keys), common.choose_format(form, output, {"json": "json"}, "tsv")
    if len(queries) > 1:
        records.sort(key=lambda record: record["request"])
    if form == "tsv":
        with open_output(output) as write:
            write(tally_tsv(records, keys))
    else:
        common.emit(form, output, records, tally_view(tally, keys))
