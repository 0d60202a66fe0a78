"""Feature names: which belong in the FEATS column, which hold numbers, and how layered ones are spelled.

The FEATS names are those seen in Universal Dependencies 2.17, as Grew 1.20 lists them.
"""

import re

_PLAIN = """
    Abbr Accomp AdjType AdpType AdvType Advlz Agglutination Also Analyt Animacy Aspect Assoc BadStyle Case Caus Cfm
    Clas Class CleftType Clitic Clusivity Compound Comt Conces ConjType Connegative Contrast Contv ConvType Corf
    Decl Definite Definitizer Degree Deixis DeixisRef Delib Deo Derivation Determ Detrans Dev Dialect Dist Dyn Echo
    Emph Emphatic Encl Epenthesis Ergative Evident Excl ExtPos Fact False Foc Focus FocusType Foreign Form Fragment
    Gender HebBinyan HebExistential Hnfc Htp Hum Human Hyph Imprs Incorp InfForm InfStruct InflClass Int Intens
    Intense Intension Irr LangId Language Link LongForm Modal Modality Mood Movement Mutation NCount NameType
    NegationType Neutral Nmzr Nominal Nomzr NonFoc NounBase NounClass NounType NumForm NumType NumValue Number Obl
    Orth PartForm PartType PartTypeQpm Pcl Person Polarity Polite Position Poss Possessed Pred Prefix PrepCase
    PrepForm Priv PronClass PronType Proper Prp PunctSide PunctType Purp RcpType Reach Recip Red Redup Reflex Rel
    RelType Reln Report Shared Speech Strength Style SubForm SubGender Subcat Subord Subordinative Tense Top Trans
    Tv Typo Uninflect Valency Variant Ventive VerbClass VerbForm VerbStem VerbType Voice
"""
_LAYERS = {
    "Animacy": "gram obj",
    "Clusivity": "obj p psor subj",
    "Deixis": "psor",
    "Gender": "abs cs dat erg io lo obj po psor refl ro subj",
    "InflClass": "nominal",
    "Number": "abs cs dat erg grnd io lo obj p po psed psor refl ro subj",
    "Person": "abs cs dat erg grnd io lo obj po psor refl ro subj",
    "Polite": "abs dat erg",
    "Reflex": "obj subj",
}

FEATS_NAMES = frozenset(_PLAIN.split()) | {
    f"{name}__{layer}" for name, layers in _LAYERS.items() for layer in layers.split()
}
_PT = """
    AdvType Aspect Case Conjug ExtPos Foreign Gender Mood NameType Nisba Nominal Number NumType PartType Person
    Polarity Poss Prefix PronClass PronType Reflex StatPrep SubForm Tense Typo VerbClass VerbForm VerbType Voice
"""
PT_FEATS_NAMES = frozenset(_PT.split())
COLUMN_FEATURES = frozenset({"form", "lemma", "upos", "xpos", "textform", "wordform"})
_NUMERIC = """
    level weight length delta freq freq_old freq_new AlignBegin AlignEnd Duration _start _stop
    MeanF0 MeanF0Normalized AvgAmplitude AvgAmplitudeNormalized MaxAmplitude MaxAmplitudeNormalized
    SemitonesFromUtteranceMean DurationNormalized
"""
NUMERIC_NAMES = frozenset(_NUMERIC.split())
NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")

MISC_PREFIX = "__MISC__"
RAW_MISC = "__RAW_MISC__"
EMPTY = "__EMPTY__"


def rule_spelling(name: str) -> str:
    """Turn `Number[psor]` into `Number__psor`."""
    return name[:-1].replace("[", "__", 1) if name.endswith("]") and "[" in name else name


def column_spelling(name: str) -> str:
    """Turn `Number__psor` into `Number[psor]`."""
    base, _, layer = name.partition("__")
    return f"{base}[{layer}]" if base and layer else name


def number_text(number: float) -> str:
    """Spell a number as Grew does: 7 for 007, 0.5 for 0.50."""
    return str(int(number)) if number.is_integer() else repr(number)


def normalised(value: str | None) -> str | None:
    """Respell the value of a numeric feature, if it is a number."""
    return number_text(float(value)) if value is not None and NUMBER.fullmatch(value) else value
