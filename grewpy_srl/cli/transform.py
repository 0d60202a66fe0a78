from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common, grew
from grewpy_srl.corpus.output import open_output
from grewpy_srl.corpus.rewriting import transform
from grewpy_srl.engine import RuleSet


@click.command("transform", cls=grew.Command)
@grew.input_options
@click.option("--grs", "-grs", metavar="FILE", help="The rule file. Without one, the corpus is only read and written.")
@click.option("--strat", "-strat", default="main", show_default=True, metavar="NAME", help="The strategy to run.")
@click.option("--safe-commands", "-safe_commands", is_flag=True, help="A command with nothing to do is an error.")
@click.option("--max-rules", "-max_rules", type=click.IntRange(0), metavar="N", help="Most steps on one sentence.")
@common.config_option
@click.option("--drop-unmatched", is_flag=True, help="Leave out sentences for which the strategy has no result.")
@common.output_option
@common.worker_options
def command(
    corpus: tuple[str, ...],
    inputs: tuple[str, ...],
    grs: str | None,
    strat: str,
    safe_commands: bool,
    max_rules: int | None,
    config: str,
    drop_unmatched: bool,
    output: str | None,
    **how: Any,
) -> None:
    """Rewrite graphs with any Grew rule file."""
    if grs is None:
        rules = RuleSet.from_text("strat main { Empty }", config)
    else:
        rules = RuleSet(grs, config, safe_commands=safe_commands, max_rules=max_rules)
    running, unmatched = common.running(grew.corpus_paths(corpus, inputs), output, holds_input=True, **how), 0
    with running as (blocks, workers), open_output(output) as write:
        for result in transform(rules, blocks, strat, drop_unmatched=drop_unmatched, workers=workers):
            write(result.text)
            unmatched += result.unmatched
    if unmatched:
        common.say(f"{unmatched} sentence(s) had no result, and were {'dropped' if drop_unmatched else 'left as is'}.")
