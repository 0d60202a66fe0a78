from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common
from grewpy_srl.corpus.output import open_output
from grewpy_srl.corpus.rewriting import count, tally_records
from grewpy_srl.corpus.tables import tsv_row
from grewpy_srl.engine import Query
from grewpy_srl.render.matches import tally_view


@click.command("count")
@common.corpus_argument
@common.request_option
@click.option("--key", "keys", multiple=True, metavar="K", help="Tally by this feature, such as V.lemma. Repeatable.")
@common.format_option("pretty", "tsv", "json")
@common.config_option
@common.output_option
@common.worker_options
def command(
    corpus: tuple[str, ...],
    request: str,
    keys: tuple[str, ...],
    form: str | None,
    config: str,
    output: str | None,
    **how: Any,
) -> None:
    """Count the matches of a request."""
    with common.running(corpus, output, **how) as (blocks, workers):
        tally = count(Query.from_argument(request, config), blocks, keys, workers)
    records, form = tally_records(tally, keys), common.choose_format(form, output, {"json": "json"}, "tsv")
    if form == "tsv":
        with open_output(output) as write:
            write("".join(map(tsv_row, [[*dict.fromkeys(keys), "count"], *(record.values() for record in records)])))
    else:
        common.emit(form, output, records, tally_view(tally, keys))
