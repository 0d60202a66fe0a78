"""The command line: arguments only, a file per command."""

from __future__ import annotations

import gc
import importlib
import os
import signal
import sys
from typing import NoReturn

import click

_COMMANDS = (
    "apply report train transform grep count trace check test diff gaps lsp init lexicon evaluate uniformity data"
)


class _Commands(click.Group):
    """Imports a command only when it is run, to keep the start quick."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS.split()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        from grewpy_srl.cli.common import say
        from grewpy_srl.corpus.guard import protecting_inputs
        from grewpy_srl.errors import Error

        try:
            with protecting_inputs():
                return super().invoke(ctx)
        except Error as error:
            say(f"error: {error}")
            ctx.exit(1)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        except BrokenPipeError:
            # Python flushes standard output once more on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except OSError as error:
            say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="grew-srl")
def cli() -> None:
    """Tell who did what to whom, by rules that you can read, trace and change."""


def main() -> NoReturn:
    # Graphs hold no cycles, so the collector's frequent passes would only cost time.
    gc.set_threshold(150_000, 50, 100)
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # lets drafts be cleaned up
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        sys.exit(cli(prog_name="grew-srl"))
    finally:
        gc.freeze()  # spares Python a last pass over every module on its way out
