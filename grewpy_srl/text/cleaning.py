"""Text as its author meant it, and then as the parser reads it best."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from grewpy_srl.resources import ENGLISH
from grewpy_srl.text.edits import Edited
from grewpy_srl.text.lines import Lines, passages
from grewpy_srl.text.markup import MASK, without_markdown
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
_MASKED = re.compile(f"{MASK}+")
_ENTITY = re.compile(r"&(?:amp;)*(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{2,6}|#[xX][0-9a-fA-F]{2,5});")
_ESCAPE = re.compile(r"\\u(00[2-9a-fA-F][0-9a-fA-F]|20[12][0-9a-dA-D])")
# UTF-8 that was read in another encoding leaves a run of odd characters, or a control character.
_MANGLED = re.compile(r"[A-Za-z]?(?:[^\0-\x7f\u2000-\u206f][^\0-\x7f]+|\u201a[^\0-\x7f]+|[\x80-\x9f])[A-Za-z]?")
_ZERO_WIDTH_SPACE = re.compile("\u200b+")
_BROKEN_WORD = re.compile(rf"(?<={_LETTER})-[^\S\n]*\n\s*(?=\w)")
_SPACES = re.compile(r"[\s\0-\x1f\x7f-\x9f]{2,}|[^\S ]|[\0-\x1f\x7f-\x9f]")
_OUTER_SPACE = re.compile(r"^ | $")
_LETTERS = re.compile(f"{_LETTER}{{0,40}}")
# "[3]", "[14-16]", "[2, 5]", "[a]", "[note 1]", "[citation needed]"
_CITATION = re.compile(
    r"(?<=\S) ?(?:\[(?:(?:note )?[0-9]{1,3}(?: ?[-,\u2013] ?[0-9]{1,3}){0,20}|[a-z]|[a-z]{1,15} needed)\]){1,20}(?!\w)"
)
_SUFFIX = 3  # a model's vocabulary also holds the last three letters of each word

QUOTES = str.maketrans("\u2018\u2019\u02bc\u201c\u201d", "'''\"\"")
# spaCy's tokenizer takes more than quadratic time on these.
_LONG_TOKEN = re.compile(r"(?<!\S)(?:\S{99,}[^\s.,;:!?]|\S{100,}|[^\w\s]{10,}(?!\S))")
# News wires put a ticker or a company's name in angle brackets, which the parser takes for nouns.
_ANGLED = re.compile(r"<([A-Z][^<>@]{0,60})>")
_CAPITALS = re.compile(r"(?<!\S)[^\sa-z]+(?: [^\sa-z]+)+(?!\S)")
_WORD = re.compile(r"(?<![\w.'])[A-Z]+(?:'[A-Z]+)?(?!\w|\.\w)")
# A line of five words or more with no full stop, in which only short words lack a capital
_TITLE = re.compile(r"^[A-Z][a-z]*(?: (?:[A-Z][A-Za-z'-]*|[a-z]{1,4}|[$0-9,%]+)){3,20} [A-Z][a-z]+$")
_TITLE_WORD = re.compile(r"(?<= )[A-Z][a-z]+\b")
# spaCy leaves "U.S.-led" in one piece.
_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,4}(?=-[a-z])")
_SENTENCE_START = re.compile(r"(?:^|(?<!\.\w)[.!?:][\"')]* )[\"'(]*$")


@dataclass(frozen=True)
class Passage:
    """A stretch of text in two spellings: `written` leads back to the source, and `parsed` back to `written`."""

    written: Edited
    parsed: Edited

    @classmethod
    def unchanged(cls, text: str) -> Passage:
        """Take a text that was parsed as it is. Its white space becomes spaces, which CoNLL-U can hold."""
        return cls(Edited.of(re.sub(r"\s", " ", text)), Edited.of(text))


def passages_of(paragraph: Edited, lines: Lines, vocabulary: Container[str], language: str = ENGLISH) -> list[Passage]:
    """Return the stretches of a paragraph that the parser gets one by one. `vocabulary` has the words that it knows."""
    known = _Known(vocabulary, word_list("open-endings", language))
    text = without_markdown(_undo_mangling(paragraph, language))
    written = (_undo_typesetting(text[start:end], known) for start, end in passages(text.text, lines, language))
    return [Passage(one, _simplify(one.text, vocabulary, language)) for one in written if one.text]


class _Known(NamedTuple):
    vocabulary: Container[str]
    open_endings: Container[str]


def _undo_mangling(text: Edited, language: str) -> Edited:
    text = text.sub(_MASKED, "").sub(_COLOUR_CODE, "").sub(_ESCAPE, lambda found: chr(int(found[1], 16)))
    text = text.sub(_ENTITY, lambda found: html.unescape(re.sub(r"^&(?:amp;)+(?=.)", "&", found[0])))
    if not text.text.isascii():
        text = text.mend(_MANGLED, _decoded_again)
    return text.sub(_apostrophe(), "'") if language == ENGLISH else text


def _decoded_again(text: str) -> str:
    import ftfy

    return ftfy.fix_encoding(text)


@cache
def _apostrophe() -> re.Pattern[str]:
    """Matches what people type for an apostrophe, and what is left of one that a program has lost."""
    typed, lost = r"[`\xb4\u02b9\u02bb\u2032\uff07]", r"""(?:\\+'|''|[?";\ufffd]{1,3}| ?\xb4 ?|['\u2019] (?=t\b))"""
    return re.compile(rf"(?i)(?<={_LETTER})(?:{typed}(?={_LETTER})|{lost}(?=(?:{_any_of('clitics')})\b(?![=.]\w)))")


def _undo_typesetting(text: Edited, known: _Known) -> Edited:
    if not text.text.isascii():
        text = text.sub(_VARIANT, lambda found: unicodedata.normalize("NFKC", found[0]))
        text = text.sub(_HYPHEN, "-").sub(_INVISIBLE, "")
        text = text.sub(_ZERO_WIDTH_SPACE, lambda found: " " if _parts_two_words(found, known) else "")
    if "\n" in text.text:
        text = text.sub(_BROKEN_WORD, lambda found: "-" if _is_real_hyphen(found, known) else "")
    text = text.sub(_SPACES, " ").sub(_OUTER_SPACE, "")
    return text.sub(_CITATION, lambda found: _without_citation(found, known)) if "[" in text.text else text


def _without_citation(found: re.Match[str], known: _Known) -> str:
    """Drop a citation mark, unless the sentence needs it, as in "is shown in [3]", or it is an index: "x[3]"."""
    word = _sides(found)[0]
    is_needed = word.lower() in known.open_endings if found[0][0] == " " else len(word) == 1
    return found[0] if is_needed else ""


def _sides(found: re.Match[str]) -> tuple[str, str]:
    """Return the letters just before a match and just after it."""
    backwards = found.string[max(0, found.start() - 40) : found.start()][::-1]
    before, after = _LETTERS.match(backwards), _LETTERS.match(found.string, found.end())
    assert before and after
    return before[0][::-1], after[0]


def _parts_two_words(found: re.Match[str], known: _Known) -> bool:
    """Whether "well|known" is two words, as "ar|rested" and "transfec|ted" are not."""
    left, right = _sides(found)
    if not (left and right) or any(word in known.vocabulary for word in (left + right, (left + right).lower())):
        return False
    is_word = len(right) > _SUFFIX or right in known.open_endings
    return is_word and all(part in known.vocabulary or part.lower() in known.vocabulary for part in (left, right))


def _is_real_hyphen(found: re.Match[str], known: _Known) -> bool:
    left, right = _sides(found)
    is_name_or_number = not right or (right[0].isupper() != left.isupper())
    return is_name_or_number or _parts_two_words(found, known)


def _simplify(written: str, vocabulary: Container[str], language: str) -> Edited:
    written = _ANGLED.sub(lambda found: f'"{found[1]}"' if " " in found[1] else f"({found[1]})", written)
    text = Edited.of(written.translate(QUOTES)).sub(_LONG_TOKEN, _stand_in)
    if language != ENGLISH:
        return text
    text = text.sub(_CAPITALS, lambda found: _sentence_case(found, vocabulary))
    text = text.sub(_TITLE, lambda found: _headline(found[0], vocabulary)).sub(_INITIALS, _without_stops)
    text = text.sub(_co_authors(), lambda found: found[1]).sub(_abbreviation(), _without_stops)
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


def _headline(line: str, vocabulary: Container[str]) -> str:
    """The parser takes "Court Blocks Merger of Two Chains" for one name. An ordinary sentence is left."""
    small = [word for word in line.split() if word.islower()]
    if not word_list("open-endings").issuperset(small) or len(small) > len(_TITLE_WORD.findall(line)) // 2:
        return line
    return _TITLE_WORD.sub(lambda word: word[0].lower() if word[0].lower() in vocabulary else word[0], line)


def _without_stops(found: re.Match[str]) -> str:
    return found[0].replace(".", "")


def _any_of(name: str) -> str:
    return "|".join(re.escape(word).replace("_", " ") for word in sorted(word_list(name), reverse=True))


@cache
def _abbreviation() -> re.Pattern[str]:
    """Matches one at which spaCy would end the sentence: "Sgt." before a name, "Fig." before a number."""
    return re.compile(rf"(?<![\w.])(?:(?:{_any_of('titles')})(?= [A-Z])|(?i:{_any_of('numbered')})(?= \$?[0-9]))")


@cache
def _co_authors() -> re.Pattern[str]:
    """Matches "Lind et al.", which the parser gets as "Lind". A stop that also ends the sentence is left to it."""
    return re.compile(rf"\b([A-Z]\w{{1,40}}),? (?:{_any_of('co-authors')})(?!\w)(?:(?<!\.)|(?! [A-Z]|$))")


def _starts_sentence(text: str, index: int) -> bool:
    return _SENTENCE_START.search(text, max(0, index - 8), index) is not None


@cache
def _prefix() -> re.Pattern[str]:
    """Matches a prefix, its hyphen and one more letter, in a word with no other hyphen."""
    return re.compile(rf"(?i)(?<![\w@/.-])(?:{_any_of('prefixes')})-([a-z])(?=[a-z]{{2,}}(?![\w-]))")


def _without_prefix(found: re.Match[str]) -> str:
    return found[1].upper() if found[0][0].isupper() else found[1]
