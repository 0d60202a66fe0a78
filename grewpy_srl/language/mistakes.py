"""Turn Lark's syntax errors into a message: what was found, what was expected, and a likely remedy."""

from __future__ import annotations

import re

from lark import Lark, UnexpectedInput, UnexpectedToken

from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.language.syntax import File, Place

_TERMINALS = {
    "NAME": "a name",
    "PATH": "a strategy",
    "FIELD": "a feature such as X.lemma",
    "SET_NAME": "a word set such as @speech",
    "NUMBER": "a number",
    "STRING": "a quoted string",
    "STR_REGEX": "a regex",
    "PERL_REGEX": "a regex",
    "LABEL": "a label",
    "INLINE_LEXICON": "#BEGIN",
    "CLASS": "a class name",
    "ROLESET": "a roleset such as give.01",
    "SLOT": "a slot such as obl:to",
    "FILLER": "a lemma, or a feature such as +human",
    "PHRASE": "a phrase such as NP.Agent",
    "SIGNED": "a condition such as +animate",
    "PREPOSITION": "a preposition",
    "PREDICATE": "a predicate such as cause(Agent, E)",
    "$END": "the end of the file",
}

# Common mistakes: the text before the error, the text from the error on, a token that is expected, the remedy.
_MISTAKES = [
    (r"", r"[“”‘’]", "", 'use straight double quotes: "..."'),
    (r"", r"[^\w\x00-\x7f]", "", 'put a sign that is no letter in double quotes: "€"'),
    (r"", r"'", "", 'strings take double quotes: "..."'),
    (r"", r'"[^"]*\Z', "", "this string has no closing quote"),
    (r"", r"#BEGIN", "", "a lexicon follows the rule's closing brace, and ends with a line #END"),
    (r"", r"#|//|/\*", "", "comments start with %"),
    (r"=", r"=", "", "equality is written with a single ="),
    (r"", r"!=", "", "write <> for `is not`"),
    (r"", r"\](?!->|=>)|\]-(?!>)", "`]->`", "an edge is written X -[label]-> Y"),
    (r"", r"-(?![\[>])|--", "`-[`", "an edge is written X -[label]-> Y or X -> Y"),
    (r"-\[[^\]]*", r"->", "", "an edge is written X -[label]-> Y"),
    (r"\[[^\]]*=\s*[\w-]+", r"[:.@/]", "", 'put a value with punctuation in double quotes: "a:b"'),
    (r"", r"\}", "`commands`", "a rule ends with a block commands { ... }"),
    (r"\A\s*", r"[^\W\d]\w*\s*(\[|-\[|->)", "`pattern`", "put the clauses in a block: pattern { ... }"),
    (r"", r"\Z", "`}`", "a closing } is missing"),
    (r"", r"(?:pattern|without|with|commands|rule|strat)\b\s*[{\w]", "`}`", "a closing } is missing before this"),
    (r"", r"[;}]", "`]`", "a closing ] is missing"),
    (r"", r"\}", "`)`", "a closing ) is missing"),
    (r"", r"[\w*!,]", "`;`", "separate clauses, and commands, with ;"),
    (r"", r'[\w"!;]', "`,`", "separate the items with a comma"),
]


def explain(error: UnexpectedInput, file: File, parser: Lark) -> RuleError:
    """Return the error to show for one of Lark's."""
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    start = len(file.text.rstrip()) if at_end else error.pos_in_stream or 0
    before, after = file.text[max(0, start - 200) : start], "" if at_end else file.text[start:]
    names = error.interactive_parser.accepts() - {"BROKEN"}  # type: ignore[no-untyped-call]
    expected = sorted({_TERMINALS.get(name) or f"`{parser.get_terminal(name).pattern.value}`" for name in names})
    word = re.match(r"\w{1,40}|[<>=!-]{1,3}|.", after)
    found = f"`{word[0]}`" if word else "the end of the file"
    listed = " or ".join([", ".join(expected[:-1]), expected[-1]] if len(expected) > 1 else expected)
    at = Place(file, start, start + len(word[0]) if word else start)
    return at.error(f"found {found}, expected {listed}", _remedy(before, after, expected))


def _remedy(before: str, after: str, expected: list[str]) -> str:
    keywords = [name.strip("`") for name in expected if re.fullmatch(r"`\w+`", name)]
    word = re.match(r"\w+", after)
    if word and (hint := did_you_mean(word[0], keywords)):
        return hint
    for preceding, following, token, remedy in _MISTAKES:
        if re.search(preceding + r"\Z", before) and re.match(following, after) and token in ("", *expected):
            return remedy
    return ""
