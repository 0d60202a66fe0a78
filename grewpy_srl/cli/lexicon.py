from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from grewpy_srl.cli import common, outputs
from grewpy_srl.cli.labeller import make_labeller, rule_options
from grewpy_srl.corpus.guard import allow
from grewpy_srl.language.loader import Loader
from grewpy_srl.lexicon.catalogue import locate
from grewpy_srl.lexicon.control import import_control
from grewpy_srl.lexicon.names import import_names
from grewpy_srl.lexicon.nouns import import_nouns
from grewpy_srl.lexicon.propbank import PropBank
from grewpy_srl.lexicon.propbank_import import import_propbank
from grewpy_srl.lexicon.verbnet import import_verbnet
from grewpy_srl.lexicon.wordnet import import_wordnet
from grewpy_srl.render.workbench import verb_view
from grewpy_srl.resources import RULES
from grewpy_srl.workbench.entries import describe


@click.group("lexicon")
def command() -> None:
    """Look verbs up, and import VerbNet, WordNet and PropBank."""


@command.command()
@click.argument("verb", nargs=-1, required=True)
@common.format_option("pretty", "json")
@rule_options
def show(verb: tuple[str, ...], form: str | None, **options: Any) -> None:
    """List a verb's classes, or a class's members, and the frames with their source lines and their patterns."""
    entry = describe(make_labeller(options), " ".join(verb))
    common.emit(form, None, entry, verb_view(entry))


@command.command("import")
@click.argument("folder")
@click.option("-o", "--output", default="verbnet", show_default=True, metavar="DIR", help="Where to write the rules.")
@click.option("--force", is_flag=True, help="Replace the rule files that are there.")
def import_(folder: str, output: str, force: bool) -> None:
    """Turn a folder of VerbNet 3.2, 3.3 or 3.4 XML into rule files."""
    result = import_verbnet(locate(folder))
    allow(RULES / "verbnet" / "LICENSE")  # is copied onto itself when the shipped classes are made again
    result.write(output, replace=force)
    common.say(
        "\n".join([*result.notes, f"Wrote {len(result.files)} classes to {output}; use them with --verbnet {output}."])
    )


@command.command()
@click.option("-o", "--output", required=True, metavar="DIR", help="Where to write the tables.")
@outputs.force_option
@rule_options
def wordnet(output: str, **options: Any) -> None:
    """Make the tables of sense counts, noun features, verb forms, neighbours and compounds from NLTK's WordNet."""
    for table in (RULES / "wordnet").glob("*.tsv"):  # this is how the shipped tables are made
        allow(table)
        outputs.check("generated", options["force"], Path(output, table.name))
    import_wordnet(make_labeller(options).lexicon, output)


@command.command()
@click.argument("folder")
@click.option("-o", "--output", required=True, metavar="DIR", help="Where to write the tables.")
@outputs.force_option
@rule_options
def propbank(folder: str, output: str, **options: Any) -> None:
    """Make the tables of rolesets and of nouns from PropBank's frame files, and NLTK's WordNet."""
    for table in (RULES / "propbank").rglob("*.tsv"):
        allow(table)
        outputs.check("generated", options["force"], output / table.relative_to(RULES / "propbank"))
    lexicon = make_labeller(options).lexicon
    import_propbank(locate(folder), lexicon.definitions, output)
    rolesets = PropBank(Loader().read(Path(output, "rolesets.tsv")))
    import_nouns(locate(folder), rolesets, lexicon, Path(output, "nouns"))


@command.command()
@click.option("-o", "--output", required=True, metavar="FILE", help="Where to write the table.")
@outputs.force_option
@rule_options
def control(output: str, **options: Any) -> None:
    """Make the table of the verbs whose object controls a gerund, from VerbNet's frames."""
    allow(RULES / "syntax" / "object-control.tsv")
    lexicon = make_labeller(options | {"disable": ["corrections"]}).lexicon
    outputs.check("generated", options["force"], output)
    import_control(lexicon, output)


@command.command()
@click.option("-o", "--output", required=True, metavar="DIR", help="Where to write the tables.")
@outputs.force_option
@rule_options
def names(output: str, **options: Any) -> None:
    """Make the tables of first names, places and sorts of noun from NLTK's `names` and WordNet."""
    for table in (RULES / "names").glob("*.tsv"):
        allow(table)
        outputs.check("generated", options["force"], Path(output, table.name))
    import_names(make_labeller(options).lexicon.definitions, output)
