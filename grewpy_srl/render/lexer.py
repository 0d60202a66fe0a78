"""A Pygments lexer for rule text. Installing the package registers it as `grs`."""

from __future__ import annotations

from typing import Any, ClassVar

from pygments.lexer import RegexLexer, bygroups, using, words
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Whitespace
from rich.text import Text

from grewpy_srl.cache import Memo
from grewpy_srl.render.terminal import text

_BLOCKS = "include import from pattern with without global commands"
_BLOCKS += " lexicon members roles frame means only prefer remove define"
_COMMANDS = (
    "add_edge del_edge shift shift_in shift_out add_node del_node del_feat append_feats prepend_feats unorder insert"
    " move_edge"
)
_STRATEGIES = "Onf Iter Seq Alt Pick Try If Empty"
_END = r"(?![\w'$-])"


class GrsLexer(RegexLexer):
    """Highlights rules, strategies and verb classes."""

    name = "Grew rules"
    aliases: ClassVar[list[str]] = ["grs", "grew"]
    filenames: ClassVar[list[str]] = ["*.grs"]

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"\s+", Whitespace),
            (r"%.*", Comment.Single),
            (r"(?s)#BEGIN.*?#END", String.Heredoc),
            (r're"(?:[^"\\]|\\.)*"', String.Regex),
            (r'"(?:[^"\\]|\\.)*"', String),
            (r"(=|<>)(\s*)(/(?:[^/\\\n]|\\.)*/i?)", bygroups(Operator, Whitespace, String.Regex)),  # type: ignore[no-untyped-call]
            (r"([-=]\[\^?)([^\]]*)(\][-=]>)", bygroups(Operator, Name.Label, Operator)),  # type: ignore[no-untyped-call]
            (r"(?:amend|replace|remove)(?=\s+(?:rule|package)\s+\w)", Keyword),
            (r"(rule|package|strat|class|amend)(\s+)([\w.'-]+)", bygroups(Keyword, Whitespace, Name.Function)),  # type: ignore[no-untyped-call]
            (r"(case|pattern|sense)([ \t]+)([\w'$-]+)(?=\s*[{(|])", bygroups(Keyword, Whitespace, Name.Function)),  # type: ignore[no-untyped-call]
            (r"(table)(\s+)([\w'$-]+)(?=\s+from\b)", bygroups(Keyword, Whitespace, Name.Constant)),  # type: ignore[no-untyped-call]
            (r'(?:sense(?=\s*")|numbers(?=\s+[\w"]))', Keyword),
            (r"(?:or|else)(?=\s*\{)", Keyword),
            (r"(words|labels)(\s+)([\w'$-]+)(?=\s*\{)", bygroups(Keyword, Whitespace, Name.Constant)),  # type: ignore[no-untyped-call]
            (r'(?:language|model|tables)(?=\s*")', Keyword),
            (r"@\w(?:[\w'$-]*[\w'$])?", Name.Constant),
            (words(_BLOCKS.split(), suffix=_END), Keyword),
            (words(_COMMANDS.split() + _STRATEGIES.split(), suffix=_END), Name.Builtin),
            (r"[^\W\d][\w'$-]*(?=\()", Name.Function),
            (r"(NP|VP|ADJ|ADV)(\.[\w-]+)", bygroups(Name, Name.Attribute)),  # type: ignore[no-untyped-call]
            (r"-?[0-9]+(?:\.[0-9]*)?", Number),
            (r"\w(?:[\w'$-]*[\w'$])?", Name),
            (r"[{}()\[\];,.]", Punctuation),
            (r".", Operator),
        ]
    }


class SamplesLexer(RegexLexer):
    """Highlights a samples file: a keyword starts each line, and a tree or some clauses may follow it."""

    name = "Samples of Grew rules"

    tokens: ClassVar[dict[str, list[Any]]] = {
        "root": [
            (r"^[ \t]*%.*", Comment.Single),
            (r"^([ \t]*)(has|lacks)\b(.*)", bygroups(Whitespace, Keyword, using(GrsLexer))),  # type: ignore[no-untyped-call]
            (r"^([ \t]*)(\w+)", bygroups(Whitespace, Keyword)),  # type: ignore[no-untyped-call]
            (r'"(?:[^"\\\n]|\\.)*"', String),
            (r'[^\s()/="]+(?=\()', Name.Label),
            (r'/[^\s()"]*|[^\s()/="]+(?==)', Name.Attribute),
            (r'[^\s()/="]+', Name),
            (r"\n|.", Punctuation),
        ]
    }


_STYLES: dict[Any, str] = {
    Keyword: "bold blue",
    Name.Builtin: "blue",
    Name.Label: "green",
    Name.Attribute: "cyan",
    Name.Constant: "cyan",
    String: "yellow",
    Comment: "dim",
}
_STYLE_OF: Memo[Any, str] = Memo(lambda token: next((style for kind, style in _STYLES.items() if token in kind), ""))


def highlighted(source: str) -> Text:
    """Return rule text in colour, for a terminal."""
    tokens = GrsLexer().get_tokens_unprocessed(source)
    return text(*((value, _STYLE_OF[token]) for _, token, value in tokens))
