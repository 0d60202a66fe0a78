from __future__ import annotations

import click

from grewpy_srl.cli import common
from grewpy_srl.workbench.project import init_project


@click.command("init")
@click.argument("folder")
@click.option("--full", is_flag=True, help="Also copy the whole pipeline, to edit and to use with --rules.")
def command(folder: str, full: bool) -> None:
    """Start a project: a rule file, its samples, and sentences to try it on."""
    names = ", ".join(path.name for path in init_project(folder, full=full))
    common.say(f"Wrote {names} in {folder}. There, try:\n  grew-srl apply sentences.conllu --extra-rules rules.grs")
