"""Text as its author meant it, and then as the parser reads it best."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from functools import cache

from grewpy_srl.text.edits import Edited
from grewpy_srl.text.words import word_list

_LETTER = r"[^\W\d_]"
# Ligatures, full-width and mathematical letters, and letters with a separate accent.
_VARIANT = re.compile("[\ufb00-\ufb06\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d7ff]|[A-Za-z][\u0300-\u036f]+")
_HYPHEN = re.compile("[\u2010\u2011]")
# Joiners stay where emoji and other scripts need them.
_INVISIBLE = re.compile(
    "\xad\\s*\n\\s*|[\xad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
    "|(?<![^ -\u024f])[\u200c\u200d]+|[\u200c\u200d](?![^ -\u024f])"
)
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#[0-9]{2,6}|#x[0-9a-fA-F]{2,5});")
_ZERO_WIDTH_SPACE = re.compile("\u200b+")
_BROKEN_WORD = re.compile(rf"(?<={_LETTER})-[^\S\n]*\n\s*(?=\w)")
_SPACES = re.compile(r"[\s\0-\x1f\x7f-\x9f]{2,}|[^\S ]|[\0-\x1f\x7f-\x9f]")
_OUTER_SPACE = re.compile(r"^ | $")
_LETTERS = re.compile(f"{_LETTER}{{0,40}}")
_SUFFIX = 3  # a model's vocabulary also holds the last three letters of each word

_QUOTES = str.maketrans("\u2018\u2019\u02bc\u201c\u201d", "'''\"\"")
# spaCy's tokenizer takes more than quadratic time on these.
_LONG_TOKEN = re.compile(r"(?<!\S)(?:\S{99,}[^\s.,;:!?]|\S{100,}|[^\w\s]{10,}(?!\S))")
# News wires put a ticker or a company's name in angle brackets, which the parser takes for nouns.
_ANGLED = re.compile(r"<([A-Z][^<>@]{0,60})>")
_CAPITALS = re.compile(r"(?<!\S)[^\sa-z]+(?: [^\sa-z]+)+(?!\S)")
_WORD = re.compile(r"(?<![\w.'])[A-Z]+(?:'[A-Z]+)?(?!\w|\.\w)")
_SENTENCE_START = re.compile(r"(?:^|(?<!\.\w)[.!?:][\"')]* )[\"'(]*$")


@dataclass(frozen=True)
class Passage:
    """A stretch of text in two spellings: `written` leads back to the source, and `parsed` back to `written`."""

    written: Edited
    parsed: Edited

    @classmethod
    def of(cls, text: str, offset: int, vocabulary: Container[str]) -> Passage:
        """`vocabulary` holds the words that the parser's model knows."""
        written = _undo_typesetting(Edited.of(text, offset), vocabulary)
        return cls(written, _simplify(written.text, vocabulary))

    @classmethod
    def unchanged(cls, text: str) -> Passage:
        """Take a text that was parsed as it is. Its white space becomes spaces, which CoNLL-U can hold."""
        return cls(Edited.of(re.sub(r"\s", " ", text)), Edited.of(text))


def _undo_typesetting(text: Edited, vocabulary: Container[str]) -> Edited:
    text = text.sub(_COLOUR_CODE, lambda found: "").sub(_ENTITY, lambda found: html.unescape(found[0]))
    if not text.text.isascii():
        text = text.sub(_VARIANT, lambda found: unicodedata.normalize("NFKC", found[0]))
        text = text.sub(_HYPHEN, lambda found: "-").sub(_INVISIBLE, lambda found: "")
        text = text.sub(_ZERO_WIDTH_SPACE, lambda found: " " if _parts_two_words(found, vocabulary) else "")
    if "\n" in text.text:
        text = text.sub(_BROKEN_WORD, lambda found: "-" if _is_real_hyphen(found, vocabulary) else "")
    return text.sub(_SPACES, lambda found: " ").sub(_OUTER_SPACE, lambda found: "")


def _sides(found: re.Match[str]) -> tuple[str, str]:
    """Return the letters just before a match and just after it."""
    backwards = found.string[max(0, found.start() - 40) : found.start()][::-1]
    before, after = _LETTERS.match(backwards), _LETTERS.match(found.string, found.end())
    assert before and after
    return before[0][::-1], after[0]


def _parts_two_words(found: re.Match[str], vocabulary: Container[str]) -> bool:
    """Whether "well|known" is two words, as "ar|rested" and "transfec|ted" are not."""
    left, right = _sides(found)
    if not (left and right) or any(word in vocabulary for word in (left + right, (left + right).lower())):
        return False
    is_word = len(right) > _SUFFIX or right in word_list("open-endings")
    return is_word and all(part in vocabulary or part.lower() in vocabulary for part in (left, right))


def _is_real_hyphen(found: re.Match[str], vocabulary: Container[str]) -> bool:
    left, right = _sides(found)
    is_name_or_number = not right or (right[0].isupper() != left.isupper())
    return is_name_or_number or _parts_two_words(found, vocabulary)


def _simplify(written: str, vocabulary: Container[str]) -> Edited:
    written = _ANGLED.sub(lambda found: f'"{found[1]}"' if " " in found[1] else f"({found[1]})", written)
    text = Edited.of(written.translate(_QUOTES)).sub(_LONG_TOKEN, _stand_in)
    text = text.sub(_CAPITALS, lambda found: _sentence_case(found, vocabulary))
    return text.sub(_prefix(), _without_prefix) if "-" in written else text


def _stand_in(found: re.Match[str]) -> str:
    """Return one short token for a long one."""
    if found[0].startswith(("http", "www.")):
        return "www.example.com"
    return "X" if any(map(str.isalnum, found[0])) else "--"


def _sentence_case(found: re.Match[str], vocabulary: Container[str]) -> str:
    """The parser takes words in capitals for names. Leave those that may be: a few inside an ordinary sentence."""
    run, words = found[0], _WORD.findall(found[0])
    is_whole = _starts_sentence(found.string, found.start()) and (found.end() == len(found.string) or run[-1] in ".!?")
    is_prose = any(word.lower() in word_list("open-endings") or word.title() in word_list("openers") for word in words)
    if len(words) < 2 or not (is_whole or (is_prose and len(words) > 3)):
        return run

    def spelled(word: re.Match[str]) -> str:
        lower, capitalised = word[0].lower(), word[0].capitalize()
        is_name = lower.partition("'")[0] == "i" or (lower not in vocabulary and capitalised in vocabulary)
        return capitalised if is_name or _starts_sentence(found.string, found.start() + word.start()) else lower

    return _WORD.sub(spelled, run)


def _starts_sentence(text: str, index: int) -> bool:
    return _SENTENCE_START.search(text, max(0, index - 8), index) is not None


@cache
def _prefix() -> re.Pattern[str]:
    """Matches a prefix, its hyphen and one more letter, in a word with no other hyphen."""
    prefixes = "|".join(map(re.escape, sorted(word_list("prefixes"))))
    return re.compile(rf"(?i)(?<![\w@/.-])(?:{prefixes})-([a-z])(?=[a-z]{{2,}}(?![\w-]))")


def _without_prefix(found: re.Match[str]) -> str:
    return found[1].upper() if found[0][0].isupper() else found[1]
