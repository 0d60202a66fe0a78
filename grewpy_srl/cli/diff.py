from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common
from grewpy_srl.cli.labeller import labeller_options, make_labeller, make_parser, text_options
from grewpy_srl.evaluation.gold import read_gold
from grewpy_srl.render.workbench import diff_view
from grewpy_srl.workbench.diff import diff
from grewpy_srl.workbench.project import earlier_version


@click.command("diff")
@common.corpus_argument
@click.option(
    "--old", multiple=True, metavar="FILE", help="The old side: a pipeline, or extra rules. Default: built-in."
)
@click.option("--gold", metavar="FILE", help="Gold roles: JSON Lines, or CoNLL-U with corrected Roles.")
@click.option(
    "--examples", type=click.IntRange(0), default=3, show_default=True, help="Examples of each kind of change."
)
@common.format_option("pretty", "json")
@common.output_option
@text_options
@labeller_options
@common.worker_options
def command(
    corpus: tuple[str, ...], old: tuple[str, ...], gold: str | None, output: str | None, **options: Any
) -> None:
    """Show the labels that change from the old rules to the new ones, which the options of `apply` describe."""
    new, parser = make_labeller(options), make_parser(options)
    before, roles = earlier_version(new.settings, old), read_gold(gold) if gold else None
    with common.running(corpus, output, options["jobs"], options["on_error"], reading=options) as (blocks, workers):
        sentences = parser.sentences(blocks, workers.on_error) if parser else blocks
        result = diff(before, new, sentences, roles, workers, options["examples"])
    common.emit(options["form"], output, result.to_dict(), diff_view(result))
