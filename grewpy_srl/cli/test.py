from __future__ import annotations

import sys
from typing import Any

import click

from grewpy_srl.cli import common
from grewpy_srl.cli.labeller import make_settings, rule_options
from grewpy_srl.render.workbench import samples_view
from grewpy_srl.resources import RULES
from grewpy_srl.workbench.samples import run_samples


@click.command("test")
@click.argument("paths", nargs=-1)
@click.option("--builtin", is_flag=True, help="Also run the built-in samples, to see that --extra-rules break none.")
@common.config_option
@rule_options
def command(paths: tuple[str, ...], builtin: bool, config: str, **options: Any) -> None:
    """Run the samples beside rule files. PATHS are .samples files, .grs files or folders; the default is here."""
    outcomes = run_samples([*paths, RULES] if builtin else paths or ["."], config, make_settings(options))
    common.emit("pretty", None, None, samples_view(outcomes))
    sys.exit(int(any(outcome.failures for outcome in outcomes)))
