from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common
from grewpy_srl.cli.labeller import labeller_options, make_labeller, make_parser, text_options
from grewpy_srl.engine import RuleSet
from grewpy_srl.evaluation.gold import read_gold
from grewpy_srl.render.workbench import diff_view, graph_diff_view
from grewpy_srl.workbench.diff import diff
from grewpy_srl.workbench.graph_diff import diff_graphs
from grewpy_srl.workbench.project import earlier_version, names_lexicon

_FOR_LABELS = ("gold", "text", "rules", "extra_rules", "verbnet", "enable", "model", "scheme")


@click.command("diff")
@common.corpus_argument
@click.option("--grs", metavar="FILE", help="Compare the graphs that this rule file makes, and not labels.")
@click.option(
    "--old", multiple=True, metavar="FILE", help="The old rules. Default: the built-in ones; with --grs, none."
)
@common.config_option
@click.option("--gold", metavar="FILE", help="Gold roles: JSON Lines, or CoNLL-U with corrected Roles.")
@click.option(
    "--examples", type=click.IntRange(0), default=3, show_default=True, help="Examples of each kind of change."
)
@common.format_option("pretty", "json")
@common.output_option
@text_options
@labeller_options
@common.worker_options
def command(corpus: tuple[str, ...], old: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Show the labels that change from the old rules to the new ones, which the options of `apply` describe.

    With --grs, show the edges and features that change from one Grew rule file to another.
    """
    (_compare_graphs if options["grs"] else _compare_labels)(corpus, old, output, options)


def _compare_graphs(corpus: tuple[str, ...], old: tuple[str, ...], output: str | None, options: dict[str, Any]) -> None:
    if given := next(filter(options.get, _FOR_LABELS), None):
        raise click.UsageError(f"--{given.replace('_', '-')} is for comparing labels; leave it out, or --grs")
    if len(old) > 1:
        raise click.UsageError("--grs is compared with one --old")
    new = RuleSet(options["grs"], options["config"], disable=options["disable"])
    before = RuleSet(old[0], options["config"]) if old else None
    with common.running(corpus, output, options["jobs"], options["on_error"], reading=options) as (blocks, workers):
        result = diff_graphs(before, new, blocks, options["strategy"], workers, options["examples"])
    common.emit(options["form"], output, result.to_dict(), graph_diff_view(result))


def _compare_labels(corpus: tuple[str, ...], old: tuple[str, ...], output: str | None, options: dict[str, Any]) -> None:
    new, parser, gold = make_labeller(options), make_parser(options), options["gold"]
    before, roles = earlier_version(new.settings, old), read_gold(gold) if gold else None
    with common.running(corpus, output, options["jobs"], options["on_error"], reading=options) as (blocks, workers):
        sentences = parser.sentences(blocks, workers.on_error) if parser else blocks
        result = diff(before, new, sentences, roles, workers, options["examples"])
    if not result.changed and not names_lexicon(new.rules.tree) and not options["verbnet"]:
        raise click.UsageError(f"{options['rules']} is no labelling pipeline; to compare graphs, name it with --grs")
    common.emit(options["form"], output, result.to_dict(), diff_view(result))
