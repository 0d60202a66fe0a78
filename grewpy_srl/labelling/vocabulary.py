"""The edges and features through which the rules speak to Python. docs/pipeline.md describes them."""

from __future__ import annotations

from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.graph import UD

STAGES = ("normalize", "syntax", "arguments", "status", "frames", "discourse")

# Families of edges: the first part of a label. An edge of any other family belongs to the tree.
FAMILIES = "deep", "slot", "mod", "role", "word", "span", "given", "status", "discourse", "argument", "event"
DEEP, SLOT, MODIFIER, ROLE, WORD, SPAN, GIVEN, STATUS_EDGE, DISCOURSE, ARGUMENT, EVENT = FAMILIES
COPY, QUOTE, CUE, SOURCE = "deep:copy", "deep:quote", "status:cue", "status:source"

SUBJECT, OBJECT, SECOND_OBJECT, OBLIQUE = "subj", "obj", "obj2", "obl:"
NOMINAL, PREDICATIVE = "NP", ("small", "bare")
PLACE_FEATURE, HUMAN_FEATURE = "place", "human"
NEGATION, MODAL, LIGHT_NOUN = "negation", "modal", "predicate"

# Features of a predicate, of a phrase, and of the anchor node.
VERB, PHRASAL, PASSIVE, CLASS, SENSE = "Verb", "Phrasal", "Passive", "VerbNet", "Sense"
NEGATED, STATUS, LIGHT = "Negated", "EventStatus", "Light"
MARKER, PREDICATE_KIND = "Marker", "PredicateKind"
DENIED, DETACHED, ASIDE, STRANDED, ROLES = "Denied", "Detached", "Aside", "Stranded", "Roles"
SCHEME, REFUSAL, REMEDY = "Scheme", "Refusal", "Remedy"
MISC_ITEMS = CLASS, ROLES, STATUS
MARKS = VERB, PHRASAL, PASSIVE, SENSE, NEGATED, LIGHT, MARKER, PREDICATE_KIND, DENIED, DETACHED, ASIDE, STRANDED

# The package that runs on a small graph of each predicate when PropBank's numbers are asked for, and its features.
NUMBERING, NUMBERS = "numbering", "numbering.main"
NUMBERING_FEATURES = KIND, ROLESET, ARITY, VERBLESS, ROLE_NAME, LINKED, IS_HUMAN = (
    "Kind", "Roleset", "Arity", "Verbless", "Role", "Linked", "Human"
)  # fmt: skip

# What decides the columns of the table of events: the strategies, the features that Python writes for them once
# roles are chosen, those that they set, and the names of the `event:` edges.
COLUMNS, MODALITIES = "events.columns", "status.modalities.main"
CHOSEN_FEATURES = PREDICATE, TOP_CLASS, NOUN_FEATURES = "Predicate", "Class", "NounFeatures"
CATEGORY, MODALITY = "Category", "Modality"
DOER, UNDERGOER, RECIPIENT, CONTENT, PARENT = "doer", "undergoer", "recipient", "content", "parent"

# What a search sees of the results, besides the graph that the rules left.
ACCORDING_TO, QUOTED, EVENT_DATE, MEANING = "AccordingTo", "Quoted", "EventDate", "Meaning"
PREDICATE_RESULTS = (
    PREDICATE, CLASS, TOP_CLASS, SENSE, STATUS, NEGATED, MODALITY, ACCORDING_TO, QUOTED, EVENT_DATE, CATEGORY, MEANING
)  # fmt: skip
PHRASE_RESULTS = PHRASE, ENTITY, REFERS_TO, DATE_VALUE = "Phrase", "Entity", "RefersTo", "DateValue"
RESULT_FEATURES = frozenset({*PREDICATE_RESULTS, *PHRASE_RESULTS})
MODIFIES, LABEL = "modifier", "label"
RESULT_FAMILIES = frozenset({ROLE, ARGUMENT, EVENT, MODIFIES, LABEL})

# The marks of the stage `discourse`: for mentions,
SAME, AHEAD, PART = "discourse:same", "discourse:ahead", "discourse:part"
MENTION, PRONOUNS, ANAPHOR, SORT, COORDINATION = "Mention", "Pronouns", "Anaphor", "Sort", "Coordination"
NOT_SPEAKER = "NotSpeaker"
ALIAS, FUNCTION = "Alias", "Function"
MAY_BE_NAME, BEFORE_NAME, AFFIX, ASKED = "MayBeName", "BeforeName", "Affix", "Asked"
NAME, NOUN, PRONOUN, GROUP, TITLE = "name", "noun", "pronoun", "group", "title"
BY_NAME, BY_AGREEMENT = "name", "agreement"
# for quotations,
SPEAKER, QUOTE_MARK, PAIR, QUOTING, SHOWS = "discourse:speaker", "Quote", "Pair", "Quoting", "Shows"
INITIAL, DOUBTFUL, UNQUOTE, PARTICIPANT, ADDRESSED = "Initial", "Doubtful", "Unquote", "Participant", "Addressed"
INTERVIEWEE, PROMPT, CUED, VOCATIVE = "discourse:interviewee", "Prompt", "Cued", "vocative"
OPENING, CLOSING, EITHER, TURN, FRAGMENT, SELF = "opening", "closing", "either", "turn", "fragment", "self"
# for dates,
INCLUDES, ANCHOR, DATED, FROM = "discourse:includes", "discourse:anchor", "discourse:date", "from"
DATE, SHIFT, STEP, TOWARD = "Date", "Shift", "Step", "Toward"
DATE_FIELDS = "Year", "Quarter", "Month", "Day", "Weekday"
JOINED, DATELINE, TOPICAL, REMNANT = "Joined", "Dateline", "Topical", "deep:remnant"

SIEVES = "discourse.sieves"
# What Python writes on the graph of a question, or reads off it, by the package of its sieves. Nodes also have the
# features of their words, and an edge `discourse:x` of the sentence is `x` there. A feature that UD has too
# is listed with its values.
QUESTION_FEATURES = {
    "dates": "Asked Document Value Share Sentences Distance Paragraphs Age Over Told Open Step",
    "speakers": "Asked Is Who Entity Words Sentences Last Inner Answer Gap Distance Paragraphs Personal Addressing",
    "references": "Asked First Last Words Entity Count Heat Distance Paragraphs NameSort NameFunction Least Lead "
    "NameAlias Voice=writer|quoted",
}
QUESTION_LABELS = {
    "speakers": "speaker continues under names addresses",
    "dates": "from",
    "references": "agrees name:same name:shorter name:longer name:initials sort:word sort:kind refers out for against",
}

STATUSES = ASSERTED, NOT_SO, OPEN = "asserted", "denied", "open"
NOUN_TAGS = "NOUN", "PROPN"
KIND_OF_TAG = dict.fromkeys(NOUN_TAGS, "noun") | {"ADJ": "adjective"}


class Label(NamedTuple):
    """`slot:obl:to/ing` is the family `slot`, the name `obl:to` and the type `ing`."""

    family: str
    name: str
    type: str


def _split(label: str) -> Label:
    features = UD.features[label]
    return Label(features.get("1", ""), features.get("2", ""), features.get("type", NOMINAL))


LABELS: Memo[str, Label] = Memo(_split)
