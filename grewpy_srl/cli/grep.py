from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from grewpy_srl.cli import common, grew, outputs
from grewpy_srl.corpus.columns import Columns
from grewpy_srl.corpus.output import write_output
from grewpy_srl.corpus.rewriting import Hits, grep
from grewpy_srl.engine import Query
from grewpy_srl.render.matches import hits_view


@click.command("grep", cls=grew.Command)
@grew.input_options
@grew.request_options
@common.format_option("pretty", "jsonl", "conllu")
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
    """Find the matches of a request, such as 'pattern { V -[obj]-> O }'."""
    if len(requests) > 1:
        raise click.UsageError("grep takes one --request; `count` takes several")
    query, screen, columns = Query.from_argument(requests[0], config), common.screen(output), Columns()
    form = common.choose_format(form, output, {"jsonl": "jsonl", "json": "jsonl", "conllu": "conllu"}, "pretty")
    if keys and form == "conllu":
        raise click.UsageError("CoNLL-U has no place for the values of --key; use --format jsonl or pretty")
    writers: dict[str, Callable[[Hits], str]] = {
        "pretty": lambda hits: screen.show(hits_view(hits)),
        "jsonl": Hits.to_jsonl,
        "conllu": lambda hits: hits.to_conllu(columns),
    }
    with common.running(grew.corpus_paths(corpus, inputs), output, **how) as (blocks, workers):
        common.check_ending(form, output)
        texts = map(writers[form], grep(query, blocks, workers, keys))
        write_output(output, outputs.checked("grep", force, output, texts), rendered=form == "pretty")
