"""Write the proposals for unknown verbs as a rule file."""

from __future__ import annotations

import os
import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager

from grewpy_srl.cache import digest
from grewpy_srl.corpus import guard
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.output import Write, is_stream, open_output, printable
from grewpy_srl.errors import RuleError
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.language.loader import MAX_FILE_SIZE
from grewpy_srl.workbench.gaps.proposals import Proposal, Proposer
from grewpy_srl.workbench.gaps.survey import Gap, Gaps

_HEADER = """\
% Classes for the verbs that the lexicon lacks. Use this file with --extra-rules.
% Read each verb's examples. Then keep its first class, move the % to take another, or write a class of your own.
"""
_SEAL = "% Drafted by `grew-srl gaps`, which will not replace this file once it is edited. {}\n"


def draft_rules(labeller: Labeller, gaps: Gaps) -> str:
    """Return rules that add each unknown verb to a class. The next best classes follow as comments."""
    blocks = ["% The lexicon has every verb of this corpus.\n"]
    if gaps.verbs:
        proposer = Proposer(labeller, gaps)
        blocks = ["".join(_block(gap, proposer.propose(gap.verb))) for gap in gaps.verbs]
    return _sealed("\n".join([_HEADER, *blocks]))


@contextmanager
def open_draft(path: PathLike) -> Iterator[Write]:
    """Open a file for a draft. A draft is made to be edited, so only one that is still as drafted is replaced."""
    _refuse_edited(path)
    with open_output(path) as write:
        yield write
        _refuse_edited(path)  # the corpus took time


def _refuse_edited(path: PathLike) -> None:
    if not is_stream(path) and os.path.exists(path):
        with guard.unguarded(), open(path, encoding="utf-8", errors="replace") as stream:
            text = stream.read(MAX_FILE_SIZE)
        if text and text != _sealed(text.partition("\n")[2]):
            cause = "the draft would replace this file, which is no draft or has been edited"
            raise RuleError(cause, os.fspath(path), hint="give the draft another name")


def _sealed(text: str) -> str:
    return _SEAL.format(digest(text)[:8]) + text


def _block(gap: Gap, proposals: list[Proposal]) -> Iterator[str]:
    yield _comment(f"---- {gap.verb}: {gap.count} use(s)")
    for example in gap.examples:
        yield _comment(f"{example.sentence}  [{example.sent_id}]")
    for rank, proposal in enumerate(proposals):
        mark = "% " if rank and proposal.share is not None else ""
        odds = "by PropBank" if proposal.share is None else f"{proposal.share:.0%}"
        about = f"{odds}, like {', '.join(proposal.like)}" if proposal.like else odds
        roles = " ".join(f"{slot}={role}" for slot, role in proposal.roles.items())
        yield f"{mark}amend {proposal.verb_class} {{ members {{ {_word(gap.verb)} }} }}  % {_line(about)}\n"
        yield f"%     {_line(roles)}\n" if roles else ""


def _comment(text: str) -> str:
    return "".join(f"% {line}\n" for line in textwrap.wrap(_line(text), 116))


def _line(text: str) -> str:
    """No line break in a corpus's text can end a comment, and nothing in it can act on a terminal."""
    return printable(" ".join(text.split()))


def _word(verb: str) -> str:
    """An unknown verb has only letters, hyphens and spaces."""
    return verb if re.fullmatch(r"[a-z]+(-[a-z]+)*", verb) else f'"{verb}"'
