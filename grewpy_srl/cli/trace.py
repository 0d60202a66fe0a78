from __future__ import annotations

from dataclasses import asdict
from itertools import chain, islice
from typing import Any

import click

from grewpy_srl.cli import common, outputs
from grewpy_srl.cli.labeller import labeller_options, make_labeller, make_parser, result_options, text_options
from grewpy_srl.corpus.output import open_output
from grewpy_srl.engine import RuleSet
from grewpy_srl.errors import Error
from grewpy_srl.labelling.jobs import adapt
from grewpy_srl.render.html import trace_page
from grewpy_srl.render.trace import rule_view, trace_view, why_view
from grewpy_srl.workbench.context_samples import write_samples
from grewpy_srl.workbench.quoting import text_of_one
from grewpy_srl.workbench.trace import Tracer
from grewpy_srl.workbench.why import candidates, explain, explain_removed


@click.command("trace")
@common.corpus_argument
@click.option("-s", "--sentence", "ids", multiple=True, metavar="ID", help="A sent_id, or a number. Repeatable.")
@click.option(
    "--limit", type=click.IntRange(1), default=10, show_default=True, help="Show this many sentences at most."
)
@click.option("--all", "every_step", is_flag=True, help="Show every step and frame, and what the sieves were given.")
@click.option("--verb", metavar="WORD", help="Show all that concerns one word: its ID, form or lemma.")
@click.option("--rule", metavar="NAME", help="Show every step of one rule or package.")
@click.option("--why", metavar="RULE", help="Explain why this rule did not fire.")
@click.option("--sample", is_flag=True, help="Print the trees as lines for a .samples file.")
@click.option("--html", metavar="FILE", help="Write a page to step through.")
@click.option("--grs", metavar="FILE", help="Trace this rule file, and not the labeller.")
@common.config_option
@common.format_option("pretty", "json")
@common.output_option
@outputs.force_option
@result_options
@text_options
@labeller_options
def command(corpus: tuple[str, ...], ids: tuple[str, ...], limit: int, output: str | None, **options: Any) -> None:
    """Show how a sentence got its roles, referents and dates, and what each rule did."""
    verb, parser, strategy = options["verb"], make_parser(options), options["strategy"]
    if options["html"] and (options["why"] or options["rule"] or options["sample"]):
        raise click.UsageError("--html shows whole traces; leave out --why, --rule and --sample")
    with common.open_corpus(corpus, options).rereadable() as blocks:
        if options["grs"]:
            tracer = Tracer(RuleSet(options["grs"], options["config"], disable=options["disable"]), strategy)
        else:
            labeller = make_labeller(options)
            tracer = Tracer(adapt(labeller, blocks, parser=parser) if options["adapt"] else labeller, strategy)
        outputs.check_report("trace", options, options["html"] or output)
        names = {rule.name for rule in tracer.rules.rules_named(options["rule"])} if options["rule"] else None
        documents = parser.documents(blocks.documents()) if parser else blocks.documents()
        found = tracer.search(documents, ids, verb, names)
        shown = list(islice(found, max(limit, len(ids))))
        if next(found, None):
            common.say(f"Showing the first {len(shown)} sentence(s); choose with --sentence or --limit.")
    common.warn(blocks.notes)
    if not shown:
        if options["rule"]:
            raise Error("nothing to show: the rule fires nowhere", hint="--why RULE tells why a rule does not fire")
        raise Error(f"nothing to show: no sentence has the word `{verb}`" if verb else "the corpus has no sentences")
    form = common.report_format(options["form"], output)
    several = len(blocks.files) > 1
    traces = [trace for _, own in shown for trace in own]
    if options["sample"] or options["html"]:
        with open_output(options["html"] or output) as write:
            samples = write_samples(history for history, _ in shown)
            write("".join(samples) if options["sample"] else trace_page(traces, tracer.rules))
    elif name := options["why"]:
        rules, meant = tracer.rules.rules_named(name), candidates(tracer.rules, name)
        gone = explain_removed(tracer.rules, name)
        said = [(t[0], [one for r in rules for one in explain(tracer, h, t[0], r, verb)] + gone) for h, t in shown]
        data = [{"sent_id": trace.sent_id} | asdict(one) for trace, own in said for one in own]
        common.emit(form, output, data, (part for pair in said for part in why_view(*pair, name, meant, several)))
    else:
        narrowed = [one for trace in traces if (one := trace.narrowed(verb, names))]
        in_full = options["every_step"]
        view = (part for one in narrowed for part in trace_view(one, in_full or bool(verb or names), in_full, several))
        quoted = rule_view(text_of_one(tracer.rules, names or ()))
        common.emit(form, output, [one.to_dict() for one in narrowed if form == "json"], chain(quoted, view))
    for trace in traces:
        if trace.error:
            raise Error(trace.error)
