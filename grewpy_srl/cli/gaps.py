from __future__ import annotations

from contextlib import ExitStack
from typing import Any

import click

from grewpy_srl.cli import common, outputs
from grewpy_srl.cli.labeller import labeller_options, make_labeller, make_parser, text_options
from grewpy_srl.labelling.jobs import adapt
from grewpy_srl.render.gaps import gaps_view
from grewpy_srl.workbench.gaps import draft_rules, find_gaps, open_draft
from grewpy_srl.workbench.gaps.survey import LOW_CONFIDENCE


@click.command("gaps")
@common.corpus_argument
@click.option("--draft", metavar="FILE", help="Write rules that give the unknown verbs their likeliest classes.")
@click.option(
    "--limit", type=click.IntRange(0), default=15, show_default=True, help="Gaps of each kind to show. 0 is all."
)
@click.option("--examples", type=click.IntRange(0), default=2, show_default=True, help="Sentences for each gap.")
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1, min_open=True),
    default=LOW_CONFIDENCE,
    show_default=True,
    metavar="X",
    help="List the choices that are less certain.",
)
@click.option("--adapt", is_flag=True, help="Also learn back-off counts from the input.")
@common.format_option("pretty", "json")
@common.output_option
@outputs.force_option
@text_options
@labeller_options
@common.worker_options
@common.scheduler_option
def command(corpus: tuple[str, ...], draft: str | None, limit: int, output: str | None, **options: Any) -> None:
    """Rank what the rules miss in a corpus: whole sentences, verbs, frames and roles."""
    labeller, parser = make_labeller(options), make_parser(options)
    how = options["jobs"], options["on_error"], options["scheduler"], options
    with ExitStack() as files:
        write_draft = files.enter_context(open_draft(draft)) if draft else None
        with common.running(corpus, output, *how) as (blocks, workers), ExitStack() as stack:
            outputs.check_report("gaps", options, output)
            if options["adapt"]:
                blocks = stack.enter_context(blocks.rereadable())
                labeller = adapt(labeller, blocks, workers, parser)
            gaps = find_gaps(labeller, blocks, workers, parser, options["examples"])
        if draft != "-" or output:
            view = gaps_view(gaps, limit or None, len(blocks.files) > 1)
            common.emit(options["form"], output, gaps.to_dict(limit or None), view)
        if write_draft:
            write_draft(draft_rules(labeller, gaps))
