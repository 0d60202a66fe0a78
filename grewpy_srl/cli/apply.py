from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import click

from grewpy_srl.cli import common
from grewpy_srl.cli.labeller import labeller_options, make_labeller, make_parser, result_options, text_options
from grewpy_srl.cli.outputs import force_option
from grewpy_srl.corpus.output import write_output
from grewpy_srl.labelling import jobs

if TYPE_CHECKING:
    from grewpy_srl.text.documents import Documents

_ENDINGS = {"jsonl": "jsonl", "json": "jsonl", "ndjson": "jsonl"} | common.TABLE_ENDINGS


@click.command("apply")
@common.corpus_argument
@click.option("-o", "--output", metavar="PATH", help="A file; or a folder/, to write file by file and resume.")
@common.format_option("conllu", "jsonl", "tsv", "events", "pretty")
@click.option("--deep", is_flag=True, help="Write the rules' edges to DEPS (conllu).")
@common.keep_columns_option("Columns of the input to carry into the table of events.")
@force_option
@result_options
@text_options
@labeller_options
@common.worker_options
@common.scheduler_option
def command(corpus: tuple[str, ...], output: str | None, form: Any, deep: bool, force: bool, **options: Any) -> None:
    """Label who did what to whom. CORPUS is CoNLL-U: files, folders, .gz, or - for standard input."""
    form = common.choose_format(form, output, _ENDINGS, "conllu")
    if form == "conllu" and (options["labels"] or options["meaning"]):
        raise click.UsageError("CoNLL-U has no place for --labels or --meaning; add --format jsonl")
    if form in ("tsv", "events") and options["meaning"]:
        raise click.UsageError("TSV has no place for --meaning; use --format jsonl")
    if form == "events" and options["labels"] == "framenet":
        raise click.UsageError("the table of events has PropBank's senses; for FrameNet's use --format tsv or jsonl")
    if form != "conllu" and deep:
        raise click.UsageError("--deep writes to the DEPS column; add --format conllu")
    if form != "events" and options["keep_columns"]:
        raise click.UsageError("--keep-columns is for the table of events; add --format events")
    labeller, parser = make_labeller(options, rows=form == "events"), make_parser(options)
    how = options["jobs"], options["on_error"], options["scheduler"], options
    coverage = jobs.Coverage(is_english=labeller.pipeline.is_english)
    with ExitStack() as stack:
        holds_input = form == "conllu" and not parser
        blocks, workers = stack.enter_context(common.running(corpus, output, *how, holds_input))
        common.check_ending(form, output)
        style = jobs.Output(form, deep, offsets=bool(parser), with_file=bool(parser) and len(blocks.files) > 1)
        if parser:
            texts = cast("Documents", blocks)
            style = replace(style, with_doc=form == "tsv" and texts.has_records, kept=texts.columns.kept)
        if form == "pretty":
            from grewpy_srl.render.roles import pretty

            style = replace(style, pretty=partial(pretty, common.screen(output), with_file=style.with_file))
        if options["adapt"]:
            blocks = stack.enter_context(blocks.rereadable())
            labeller = jobs.adapt(labeller, blocks, workers, parser)
        if form == "events" and common.to_terminal(output):
            from grewpy_srl.render.events import events_table

            rows = jobs.table(labeller, blocks, style, workers, parser, coverage)
            write_output(output, events_table(common.screen(output), style.header, rows), rendered=True)
        elif not (output and common.is_folder(output)):
            jobs.apply_to_file(labeller, blocks, output, style, workers, parser, coverage, force=force)
        elif finished := jobs.apply_to_folder(labeller, blocks, output, style, workers, parser, coverage, force=force):
            common.say(f"Skipped {finished} file(s) that an earlier run finished.")
    if coverage.warning:
        common.say(f"warning: {coverage.warning}")
