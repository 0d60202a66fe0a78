from __future__ import annotations

from itertools import chain
from typing import Any

import click

from grewpy_srl.cli import common, outputs
from grewpy_srl.cli.labeller import labeller_options, make_labeller, make_parser, make_settings, text_options
from grewpy_srl.engine import RuleSet
from grewpy_srl.evaluation.gold import read_gold
from grewpy_srl.render.workbench import diff_view, watch_view
from grewpy_srl.workbench.diff import diff
from grewpy_srl.workbench.graph_diff import diff_graphs
from grewpy_srl.workbench.project import earlier_version, names_lexicon
from grewpy_srl.workbench.watch import watch_graphs, watch_labels

_FOR_LABELS = ("gold", "text", "rules", "extra_rules", "verbnet", "enable", "model", "scheme", "labels", "meaning")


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
@click.option(
    "--labels", type=click.Choice(["propbank", "framenet"]), help="Whose labels to compare. Default: propbank."
)
@click.option("--meaning", is_flag=True, help="Compare the frames' semantic predicates too.")
@click.option("--watch", is_flag=True, help="Stay, and on each save show errors, failing samples and what changed.")
@common.format_option("pretty", "json")
@common.output_option
@outputs.force_option
@text_options
@labeller_options
@common.worker_options
def command(corpus: tuple[str, ...], old: tuple[str, ...], output: str | None, **options: Any) -> None:
    """Show the labels that change from the old rules to the new ones, which the options of `apply` describe.

    With --grs, show the edges and features that change from one Grew rule file to another.
    """
    if options["grs"] and (given := next(filter(options.get, _FOR_LABELS), None)):
        raise click.UsageError(f"--{given.replace('_', '-')} is for comparing labels; leave it out, or --grs")
    if options["grs"] and len(old) > 1:
        raise click.UsageError("--grs is compared with one --old")
    (_watch if options["watch"] else _compare_graphs if options["grs"] else _compare_labels)(
        corpus, old, output, options
    )


def _watch(corpus: tuple[str, ...], old: tuple[str, ...], output: str | None, options: dict[str, Any]) -> None:
    if output or options["form"] == "json":
        raise click.UsageError("--watch writes to the terminal; leave out -o and --format")
    if not (options["grs"] or options["rules"] or options["extra_rules"]):
        raise click.UsageError("name the rules to watch, with --extra-rules, --rules or --grs")
    parser, examples = make_parser(options), options["examples"]
    with common.running(corpus, None, options["jobs"], options["on_error"], reading=options) as (blocks, workers):
        trees = parser.documents(blocks, workers.on_error) if parser else blocks.documents()
        documents = [document.holding(list(document)) for document in trees]
    if options["grs"]:
        before = RuleSet(old[0], options["config"]) if old else None
        choice = {name: options[name] for name in ("config", "disable", "strategy")}
        watcher = watch_graphs(before, options["grs"], list(chain(*documents)), workers, examples, **choice)
    else:
        settings, gold = make_settings(options), read_gold(options["gold"]) if options["gold"] else None
        watcher = watch_labels(earlier_version(settings, old), settings, documents, gold, workers, examples)
    for report in watcher:
        common.emit("pretty", None, None, watch_view(report, len(blocks.files) > 1))


def _compare_graphs(corpus: tuple[str, ...], old: tuple[str, ...], output: str | None, options: dict[str, Any]) -> None:
    new = RuleSet(options["grs"], options["config"], disable=options["disable"])
    before = RuleSet(old[0], options["config"]) if old else None
    with common.running(corpus, output, options["jobs"], options["on_error"], reading=options) as (blocks, workers):
        outputs.check_report("diff", options, output)
        result = diff_graphs(before, new, blocks, options["strategy"], workers, options["examples"])
    common.emit(options["form"], output, result.to_dict(), diff_view(result, len(blocks.files) > 1))


def _compare_labels(corpus: tuple[str, ...], old: tuple[str, ...], output: str | None, options: dict[str, Any]) -> None:
    new, parser, gold = make_labeller(options), make_parser(options), options["gold"]
    before, roles = earlier_version(new.settings, old), read_gold(gold) if gold else None
    with common.running(corpus, output, options["jobs"], options["on_error"], reading=options) as (blocks, workers):
        outputs.check_report("diff", options, output)
        result = diff(before, new, blocks, roles, workers, options["examples"], parser)
    if not result.changed and not names_lexicon(new.rules.tree) and not options["verbnet"]:
        raise click.UsageError(f"{options['rules']} is no labelling pipeline; to compare graphs, name it with --grs")
    if not (result.changed or old or new.pipeline.is_english):
        common.say(f"The old side is {options['rules']} itself; name an earlier version with --old.")
    common.emit(options["form"], output, result.to_dict(), diff_view(result, len(blocks.files) > 1))
