from __future__ import annotations

import click

from grewpy_srl.cli import common
from grewpy_srl.corpus.output import open_output
from grewpy_srl.corpus.rewriting import transform
from grewpy_srl.engine import RuleSet


@click.command("transform")
@common.corpus_argument
@click.option("--grs", required=True, metavar="FILE", help="The rule file.")
@click.option("--strat", default="main", show_default=True, metavar="NAME", help="The strategy to run.")
@common.config_option
@click.option("--drop-unmatched", is_flag=True, help="Leave out sentences for which the strategy has no result.")
@common.output_option
@common.worker_options
def command(
    corpus: tuple[str, ...],
    grs: str,
    strat: str,
    config: str,
    drop_unmatched: bool,
    output: str | None,
    jobs: int | None,
    on_error: str,
) -> None:
    """Rewrite graphs with any Grew rule file."""
    rules, unmatched = RuleSet(grs, config), 0
    running = common.running(corpus, output, jobs, on_error, holds_input=True)
    with running as (blocks, workers), open_output(output) as write:
        for result in transform(rules, blocks, strat, drop_unmatched=drop_unmatched, workers=workers):
            write(result.text)
            unmatched += result.unmatched
    if unmatched:
        common.say(f"{unmatched} sentence(s) had no result, and were {'dropped' if drop_unmatched else 'left as is'}.")
