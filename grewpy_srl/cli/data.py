from __future__ import annotations

import click

from grewpy_srl.cli import common
from grewpy_srl.lexicon.catalogue import catalogue, data_folder, data_set
from grewpy_srl.render.workbench import catalogue_view


@click.group("data")
def command() -> None:
    """List and install optional data sets. GREW_SRL_DATA sets their folder."""


@command.command("list")
@common.format_option("pretty", "json")
def list_(form: str | None) -> None:
    """Show each data set's source and licence, and where it is installed."""
    entries = [one.to_dict() for one in catalogue().values()]
    common.emit(form, None, entries, catalogue_view(entries, str(data_folder())))


@command.command()
@click.argument("names", nargs=-1, required=True)
@click.option("--from", "source", metavar="PATH", help="A local copy (folder, file or archive), or a mirror's URL.")
def install(names: tuple[str, ...], source: str | None) -> None:
    """Download data sets, or copy them, and check their checksums."""
    for one in list(map(data_set, names)):
        common.say(f"Installing {one.name} from {source or one.url} (licence: {one.licence})")
        common.say(f"Installed in {one.install(source)}")
