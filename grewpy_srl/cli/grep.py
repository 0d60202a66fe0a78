from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common, grew
from grewpy_srl.corpus.columns import Columns
from grewpy_srl.corpus.output import open_output
from grewpy_srl.corpus.rewriting import grep
from grewpy_srl.engine import Query
from grewpy_srl.render.matches import hits_view


@click.command("grep", cls=grew.Command)
@grew.input_options
@grew.request_options
@common.format_option("pretty", "jsonl", "conllu")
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
    """Find the matches of a request, such as 'pattern { V -[obj]-> O }'."""
    if len(requests) > 1:
        raise click.UsageError("grep takes one --request; `count` takes several")
    query, screen, columns = Query.from_argument(requests[0], config), common.screen(output), Columns()
    form = common.choose_format(form, output, {"jsonl": "jsonl", "json": "jsonl", "conllu": "conllu"}, "pretty")
    if keys and form == "conllu":
        raise click.UsageError("CoNLL-U has no place for the values of --key; use --format jsonl or pretty")
    with (
        common.running(grew.corpus_paths(corpus, inputs), output, **how) as (blocks, workers),
        open_output(output, rendered=form == "pretty") as write,
    ):
        for hits in grep(query, blocks, workers, keys):
            if form == "pretty":
                write(screen.show(hits_view(hits)))
            else:
                write(hits.to_jsonl() if form == "jsonl" else hits.to_conllu(columns))
