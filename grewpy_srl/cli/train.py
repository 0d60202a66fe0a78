from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common, outputs
from grewpy_srl.cli.labeller import labeller_options, make_labeller, make_parser, text_options
from grewpy_srl.labelling.jobs import train_to_file


@click.command("train")
@common.corpus_argument
@click.option("-o", "--output", required=True, metavar="FILE", help="Where to write the model, as JSON.")
@outputs.force_option
@text_options
@labeller_options
@common.worker_options
@common.scheduler_option
def command(corpus: tuple[str, ...], output: str, **options: Any) -> None:
    """Learn back-off counts from unlabelled trees. With --model, add to that model's counts."""
    how = options["jobs"], options["on_error"], options["scheduler"], options
    with common.running(corpus, output, *how) as (blocks, workers):
        train_to_file(make_labeller(options), blocks, output, workers, make_parser(options), force=options["force"])
