from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common
from grewpy_srl.corpus.output import open_output
from grewpy_srl.corpus.rewriting import grep
from grewpy_srl.engine import Query
from grewpy_srl.render.matches import hits_view


@click.command("grep")
@common.corpus_argument
@common.request_option
@common.format_option("pretty", "jsonl", "conllu")
@common.config_option
@common.output_option
@common.worker_options
def command(
    corpus: tuple[str, ...], request: str, form: str | None, config: str, output: str | None, **how: Any
) -> None:
    """Find the matches of a request, such as 'pattern { V -[obj]-> O }'."""
    query, screen = Query.from_argument(request, config), common.screen(output)
    form = common.choose_format(form, output, {"jsonl": "jsonl", "json": "jsonl", "conllu": "conllu"}, "pretty")
    with (
        common.running(corpus, output, **how) as (blocks, workers),
        open_output(output, rendered=form == "pretty") as write,
    ):
        for hits in grep(query, blocks, workers):
            write(
                {"jsonl": hits.to_jsonl, "conllu": hits.to_conllu}[form]()
                if form != "pretty"
                else screen.show(hits_view(hits))
            )
