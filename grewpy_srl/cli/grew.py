"""What `transform`, `grep` and `count` share, so that a command line written for Grew runs or is told what to do."""

from __future__ import annotations

import os
import re
import sys

import click

from grewpy_srl.cli import common
from grewpy_srl.corpus.inputs import corpus_files

_ADVICE = {
    "-json": "graphs are written as CoNLL-U only; `grep` and `count` give JSON with --format jsonl and --format json",
    "-cupt": "the output has the columns of the input; to keep PARSEME:MWE, list it in `# global.columns`",
    "-columns": "the output has the columns of the input; choose among them afterwards, as with `cut -f`",
    "-text_from_tokens": "`# text` is kept as it is; recompute it afterwards",
    "-timeout": "limit the steps with -max_rules, or the whole run with the shell's `timeout`",
    "-rff": "under ud, sud and iwpt a feature keeps its column, and a rule writes to MISC with X.__MISC__Name",
    "-requests": "give -request once for each file",
    "-patterns": "give -request once for each file",
    "-pattern": "write -request",
    "-whether": "write -key '{ CLAUSES }'",
    "-tsv": "write --format tsv, which gives a row for each combination of values",
    "-html": "write --html FILE for a page of the matches; --format pretty marks each in its sentence",
}


class Command(click.Command):
    """Explains Grew's other options, which click would read as runs of letters: -json as `-j son`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = {name: one for one in self.get_params(ctx) if isinstance(one, click.Option) for name in one.opts}
        words = iter(args)
        for word in words:
            if word == "--":
                break
            if word in options:
                if not options[word].is_flag:
                    next(words, None)
            elif re.fullmatch(r"-(?!o)[a-z][a-z_]+", word):
                advice = _ADVICE.get(word, "leave it out; --help lists the options")
                raise click.UsageError(f"`{self.name}` has no option {word}: {advice}", ctx)
        return super().parse_args(ctx, args)


input_options = common.options(
    click.argument("corpus", nargs=-1),
    click.option("-i", "inputs", multiple=True, metavar="PATH", help="A corpus. With none, standard input is read."),
    click.option("--quiet", "-quiet", is_flag=True, help="Show no progress bar."),
)
request_options = common.options(
    click.option(
        "--request", "-request", "requests", required=True, multiple=True, metavar="R", help="A request, or its file."
    ),
    click.option(
        "--key", "-key", "keys", multiple=True, metavar="K", help="A clustering key, such as V.lemma. Repeatable."
    ),
)


def corpus_paths(corpus: tuple[str, ...], inputs: tuple[str, ...]) -> list[str]:
    """Return the corpora named, or else standard input. As in Grew, one -i may list several, and reads one level."""
    listed = (path for one in inputs for path in ([one] if os.path.exists(one) else one.split() or [one]))
    paths = [*(file for path in listed for file in corpus_files(path)), *corpus]
    if not paths and sys.stdin.isatty():
        raise click.UsageError("name a corpus, or send one to standard input")
    return paths or ["-"]
