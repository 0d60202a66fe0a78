"""A parser makes trees of any language, and the rules would find facts in them. So other languages are marked."""

from __future__ import annotations

import re
from collections.abc import Container

FOREIGN = "foreign"
"""The comment that marks a sentence: `# foreign = fr`."""

_WORD = re.compile(r"(?<![\w/.@#-])[^\W\d_]{2,}(?![\w/@-])")
_FEW_WORDS, _UNKNOWN_SHARE = 2, 0.2
_MARGIN = 20  # in log odds; English headings full of jargon stay well below it


def other_language(text: str, language: str, vocabulary: Container[str]) -> str | None:
    """Return the code of a text's language if it is plainly not the parser's."""
    words = _WORD.findall(text)
    unknown = sum(word not in vocabulary and not word[0].isupper() for word in words)
    if unknown < _FEW_WORDS or unknown < _UNKNOWN_SHARE * len(words):
        return None  # Nearly all English ends here, and the identifier is large.
    import py3langid

    scores = dict(py3langid.rank(text))
    best: str = max(scores, key=scores.__getitem__)
    return best if scores[best] - scores.get(language, scores[best]) > _MARGIN else None
