from __future__ import annotations

from importlib.util import find_spec
from typing import Any

import click

from grewpy_srl.cli import common
from grewpy_srl.cli.labeller import make_settings, rule_options
from grewpy_srl.errors import missing_extra


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Some editors pass it to every server.
@common.config_option
@rule_options
def command(config: str, **options: Any) -> None:
    """Serve an editor: faults as you type, completion, hover, definitions. Editors start this themselves."""
    if not find_spec("pygls"):
        raise missing_extra("editor", "the language server")
    from grewpy_srl.editor.server import Server
    from grewpy_srl.workbench.editing.workspace import Workspace

    Server(Workspace(config, make_settings(options))).start_io()
