from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain
from typing import Any

import click

from grewpy_srl.cli import common
from grewpy_srl.cli.labeller import make_parser, make_settings, rule_options, text_options
from grewpy_srl.corpus.inputs import is_corpus
from grewpy_srl.graph import Block
from grewpy_srl.render.workbench import check_view, profile_view
from grewpy_srl.workbench.check import check
from grewpy_srl.workbench.profile import profile


@click.command("check")
@click.argument("paths", nargs=-1, required=True)
@click.option("--corpus", multiple=True, help="Learn the tagset here, and report how often each rule fires.")
@click.option("--strat", metavar="NAME", help="The strategy to run on the corpus. Default: main, if there is one.")
@common.config_option
@common.format_option("pretty", "json")
@text_options
@rule_options
def command(
    paths: tuple[str, ...], corpus: tuple[str, ...], strat: str | None, config: str, form: str | None, **options: Any
) -> None:
    """Look for faults in rule files or folders. Errors give exit status 1; warnings do not."""
    corpus += tuple(filter(is_corpus, paths))
    if options["text"] and not corpus:
        raise click.UsageError("--text says what the corpus is; name one with --corpus")
    with common.open_corpus(corpus, options).rereadable() as inputs:
        parser = make_parser(options)
        texts = [one.holding(list(one)) for one in parser.documents(inputs.documents())] if parser else []
        blocks: Iterable[Block] = chain(*texts) if parser else inputs
        results = check([path for path in paths if not is_corpus(path)], config, make_settings(options), blocks)
        subjects = {
            id(one.subject): one.subject for one in results if one.subject and corpus and (strat or one.has_main)
        }
        profiles = [profile(subject, texts or blocks, strat or "main") for subject in subjects.values()]
    findings = [finding for result in results for finding in result.findings]
    data = {
        "findings": [finding.to_dict() for finding in findings if not finding.is_note],
        "notes": [finding.to_dict() for finding in findings if finding.is_note],
        "profiles": list(map(asdict, profiles)),
    }
    common.emit(form, None, data, [*(part for one in profiles for part in profile_view(one)), *check_view(results)])
    sys.exit(int(any(finding.is_fault for finding in findings)))
