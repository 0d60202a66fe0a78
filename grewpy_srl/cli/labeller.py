"""The options that configure a labeller."""

from __future__ import annotations

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click

from grewpy_srl.cli import common
from grewpy_srl.labelling.settings import Settings
from grewpy_srl.text.spacy_parser import DEFAULT_MODEL

if TYPE_CHECKING:
    from grewpy_srl.labelling.labeller import Labeller
    from grewpy_srl.text.parser import Parser

rule_options = common.options(
    click.option("--rules", metavar="FILE", help="Another pipeline, in place of the built-in one."),
    click.option("--extra-rules", multiple=True, metavar="FILE", help="Rules, verbs or frames to add to the pipeline."),
    click.option("--verbnet", metavar="DIR", help="Another VerbNet: a folder of its XML or of imported rules."),
)
labeller_options = common.options(
    rule_options,
    click.option("--strat", "strategy", default="main", metavar="NAME", help="The strategy to run. Default: main."),
    click.option("--disable", multiple=True, metavar="NAME", help="Switch off a rule, a package or a model."),
    click.option("--enable", multiple=True, metavar="NAME", help="Switch on a model that is off by default."),
    click.option("--model", metavar="FILE", help="Back-off counts from `train`."),
    click.option("--scheme", type=click.Choice(["ud", "ud1", "spacy"]), help="Default: told from the labels."),
)
result_options = common.options(
    click.option("--labels", type=click.Choice(["propbank", "framenet"]), help="Also give these labels."),
    click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        default=0.0,
        metavar="X",
        help="Leave less certain roles empty.",
    ),
    click.option("--aliases", metavar="FILE", help="A table of names, each with the name to write for it (events)."),
    click.option("--meaning", is_flag=True, help="Fill in the frame's semantic predicates (jsonl and pretty)."),
    click.option("--adapt", is_flag=True, help="Also learn back-off counts from the input."),
)
spacy_option = common.folder_option(
    "--spacy-model", "*", default=DEFAULT_MODEL, show_default=True, metavar="NAME", help="A spaCy model, or its folder."
)
text_options = common.options(
    click.option("--text", is_flag=True, help="The input is plain text, or documents in CSV, TSV, JSON or .xlsx."),
    click.option("--text-column", metavar="NAME", help="The column that holds each document. Default: text."),
    click.option("--id-column", metavar="NAME", help="The column that holds its ID. Default: id, or else its number."),
    click.option("--date-column", metavar="NAME", help="The column that holds its date. Default: date."),
    click.option("--date", metavar="DATE", help="The date of each document that has none of its own."),
    click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 03/04/2021."),
    click.option("--encoding", metavar="NAME", help="With --text: the encoding of the files. Default: UTF-8."),
    click.option(
        "--lines",
        type=click.Choice(["auto", "separate", "wrapped"]),
        default="auto",
        show_default=True,
        help="With --text: each line is a text of its own, or sentences run on over line breaks.",
    ),
    spacy_option,
)


def make_settings(options: dict[str, Any]) -> Settings:
    return Settings(**{field.name: options[field.name] for field in fields(Settings) if field.name in options})


def make_labeller(options: dict[str, Any], *, rows: bool = False) -> Labeller:
    from grewpy_srl.labelling.labeller import Labeller  # A search of plain trees starts sooner without it.

    labeller = Labeller(make_settings(options))
    if labeller.lexicon.skipped:
        common.say(f"Skipped {len(labeller.lexicon.skipped)} correction(s) to classes that this VerbNet lacks.")
    common.warn(labeller.pipeline.warnings(rows=rows, text=bool(options.get("text"))))
    return labeller


def make_parser(options: dict[str, Any]) -> Parser | None:
    if not options["text"]:
        return None
    from grewpy_srl.text.parser import Parser

    return Parser(options["spacy_model"], options["lines"])
