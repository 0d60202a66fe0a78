from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import click

from grewpy_srl.cli import common, grew, outputs
from grewpy_srl.cli.search import search_options, searching
from grewpy_srl.corpus.columns import Columns
from grewpy_srl.corpus.hits import Hits, write_matches
from grewpy_srl.corpus.inputs import ending_of
from grewpy_srl.corpus.output import write_output
from grewpy_srl.render.match_page import MatchPage
from grewpy_srl.render.matches import hits_view

_ENDINGS = {"jsonl": "jsonl", "json": "jsonl", "conllu": "conllu"} | common.TABLE_ENDINGS


@click.command("grep", cls=grew.Command)
@grew.input_options
@grew.request_options
@common.format_option("pretty", "tsv", "jsonl", "conllu")
@click.option("--html", metavar="FILE", help="Write a page with the matches marked in their trees.")
@search_options
def command(form: str | None, html: str | None, force: bool, **options: Any) -> None:
    """Find the matches of a request, such as 'pattern { V -[obj]-> O }'."""
    output, keys = options["output"], options["keys"]
    if len(options["requests"]) > 1:
        raise click.UsageError("grep takes one --request; `count` takes several")
    if ending_of(output or "") in (".html", ".htm"):
        raise click.UsageError(f"for a page, write --html {output}")
    only_page, form = html and not (form or output), common.choose_format(form, output, _ENDINGS, "pretty")
    if keys and form == "conllu":
        raise click.UsageError("CoNLL-U has no place for the values of --key; use --format jsonl or pretty")
    screen = common.screen(output)
    writers: dict[str, Callable[[Hits], str]] = {
        "pretty": lambda hits: screen.show(hits_view(hits)),
        "jsonl": Hits.to_jsonl,
        "conllu": partial(lambda columns, hits: hits.to_conllu(columns), Columns()),
    }
    with searching(options) as run:
        common.check_ending(form, output)
        (query,), found = run.queries.values(), run.grep()
        page = MatchPage(query, keys)
        if html:
            run.corpus.check_output(html)
            outputs.check("match page", force, html)
            found = map(page.add, found)
        if only_page:
            deque(found, maxlen=0)
        elif form == "tsv":
            outputs.check("matches", force, output)
            write_matches(output, query, found, keys)
        else:
            texts = map(writers[form], found)
            write_output(output, outputs.checked("grep", force, output, texts), rendered=form == "pretty")
        if html:
            page.write(html)
            common.say(page.summary)
