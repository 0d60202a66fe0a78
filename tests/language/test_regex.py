import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from grewpy_srl.language.regex import matcher

PARTS = ["a", "B", ".", r"\w", r"\s", r"\.", "[a-c]", "[^a.]", "*", "+", "?", "|", "(", ")", "-", "'", " "]


@settings(max_examples=300)
@given(st.sampled_from(["", "(?i)"]), st.lists(st.sampled_from(PARTS), max_size=6), st.text("abB.é -", max_size=3))
def test_small_expressions_mean_what_large_ones_do(flags, parts, value):
    source = flags + "".join(parts)
    try:
        expected = bool(regex.fullmatch(source.encode(), value.encode()))
    except regex.error:
        expected = None
    try:
        assert matcher(source)(value) == expected
    except ValueError:
        assert expected is None
