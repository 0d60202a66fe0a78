"""Names that nothing defines, and that are probably misspelt: Grew loads them, and they never match."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from grewpy_srl.engine import RuleSet
from grewpy_srl.errors import Error, did_you_mean
from grewpy_srl.graph.features import COLUMN_FEATURES, FEATS_NAMES, NUMERIC_NAMES
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.clauses.words import plain_spelling
from grewpy_srl.language import syntax as s
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.names import Scope, all_clauses, feature_tests
from grewpy_srl.language.tables import Table
from grewpy_srl.lexicon.classes import Lexicon, VerbClass
from grewpy_srl.lexicon.propbank import PropBank
from grewpy_srl.resources import RULES
from grewpy_srl.workbench import known
from grewpy_srl.workbench.effects import features_made, labels_made
from grewpy_srl.workbench.usage import FEATURE, RELATION, SUBTYPE, Usage, label_structures, values_of

_CATEGORIES = ("NP", "V", "VP", "ADJ", "ADV")
_SLOTS = (v.SUBJECT, v.OBJECT, v.SECOND_OBJECT, "obl")
# A tagset is not UD's if at least this many of the names in use, and most of them, are strange to UD.
_STRANGE_NAMES = 3


def misspelt_in_rules(
    rules: RuleSet,
    lexicon: Lexicon | None,
    corpus: Usage | None = None,
    is_wanted: Callable[[str], bool] = lambda path: True,
) -> Iterator[Error]:
    """Check a labelling pipeline, which has a lexicon, against UD; any other rule set also against its corpus."""
    inventory = Inventory(rules, lexicon, corpus)
    amended = [rule for name, rule in rules.rules.items() if rules.tree.changes.of(name)]
    later = (rule for rule in (*rules.extra_rules, *amended) if lexicon and rule.name.partition(".")[0] in v.STAGES[1:])
    extra = {rule.at for rule in later if rule.name not in inventory.sieves}
    for named in (one for one in rules.tree.patterns if is_wanted(one.at.file.path)):
        clauses = [clause for body in named.bodies for clause in all_clauses(body)]
        yield from inventory.clauses(clauses, [*named.parameters, *Scope().extended(clauses).nodes])
    for at, _, values, keyword in rules.tree.word_sets:
        if keyword == "labels" and is_wanted(at.file.path):
            yield from inventory.label_test(at, s.LabelTest(tuple(sorted(values.words))))
    for rule in (*(one.syntax for one in rules.rules.values()), *rules.tree.faulty):
        if not is_wanted(rule.at.file.path) and not any(rule.at == one.at for one in amended):
            continue
        scope = Scope().extended(clauses := all_clauses(rule.request))
        # Those of a named pattern are checked where it is declared.
        clauses = [one for one in clauses if not any(named.at.contains(one.at) for named in rules.tree.patterns)]
        yield from inventory.clauses(clauses, scope.nodes)
        for clause in clauses if rule.at in extra else ():
            if isinstance(clause, s.EdgeClause):
                yield from inventory.converted_labels(clause.at, clause.test)
        for command in rule.commands:
            if isinstance(command, s.Shift):
                yield from inventory.label_test(command.at, command.test)
            elif isinstance(command, s.DelEdge):
                yield from inventory.label_test(command.at, s.LabelTest((command.label,)))
            elif isinstance(command, s.AddEdge) and isinstance(command.label, str) and lexicon:
                yield from inventory.new_label(command.at, command.label)
            elif isinstance(command, s.SetFeature):
                read = (item.value for item in command.items if isinstance(item.value, s.Field))
                for field in (one for one in read if one.owner in scope.nodes):
                    yield from inventory.feature(command.at, field.name, None)


class Inventory:
    """The names that treebanks use, and those that the rules themselves make."""

    def __init__(self, rules: RuleSet, lexicon: Lexicon | None, corpus: Usage | None = None) -> None:
        self.config = rules.config
        self.features = {*FEATS_NAMES, *COLUMN_FEATURES, *NUMERIC_NAMES, *known.MISC_NAMES, *v.MISC_ITEMS, v.SENSE}
        self.features.update((*v.NUMBERING_FEATURES, *v.CHOSEN_FEATURES, v.PREDICATE_KIND) if lexicon else ())
        penn, self.converted = _table("penn-tags.tsv"), _table("labels.tsv").index("old").keys()
        self.values = {name: set(values) for name, values in known.VALUES.items()}
        self.values |= {"upos": {*known.UNIVERSAL_TAGS, *known.OTHER_TAGS}, "xpos": set(penn.index("penn"))}
        self.relations, self.subtypes = {*known.RELATIONS, *(v.FAMILIES if lexicon else ())}, set(known.SUBTYPES)
        self.roles = {role for one in lexicon.classes() for role in one.roles} if lexicon else set()
        self.roles_made, self.lemmas_made = set[str](), set[str]()
        self.has_universal_tags, self.has_plain_lemmas = True, lexicon is not None
        if lexicon is None:
            self._adopt_tagset(corpus or Usage(), Usage.in_tests(rules))
        self.sieves = rules.reachable(v.SIEVES) if lexicon else set()
        """The rules that work on questions, and see no tree."""
        self.families = set(v.FAMILIES)
        if lexicon:
            self._add_questions()
        for rule in rules.rules.values():
            self._learn(rule.syntax, rule.tables)
        for faulty in (one for rule in rules.tree.faulty for one in (rule, *rule.cases)):
            self._learn(faulty, {})

    def _adopt_tagset(self, corpus: Usage, tested: Usage) -> None:
        """Add the names of the corpus, and put UD's aside where the project plainly has its own."""
        for name in corpus.counts[FEATURE]:
            if corpus.counts[values_of(name)]:
                self.values.setdefault(name, set())
        kinds = {RELATION: self.relations} | {values_of(name): values for name, values in self.values.items()}
        for kind, names in kinds.items():
            used = (corpus.counts[kind] or tested.counts[kind]).keys()
            strange = len(used - names)
            if not self.config.has_deps or (strange >= _STRANGE_NAMES and 2 * strange > len(used)):
                names.clear()
                self.has_universal_tags &= kind != values_of("upos")
                names.update(() if corpus.counts[kind] else _repeated(tested, kind))
            names.update(corpus.counts[kind])
        if not self.config.has_deps:
            self.features -= FEATS_NAMES - (self.config.feats_names or frozenset())
        # Every treebank has features and subtypes of its own.
        self.features.update(corpus.counts[FEATURE], _repeated(tested, FEATURE))
        self.subtypes.update(corpus.counts[SUBTYPE], _repeated(tested, SUBTYPE))

    def _add_questions(self) -> None:
        for feature in " ".join(v.QUESTION_FEATURES.values()).split():
            name, _, values = feature.partition("=")
            self.features.add(name)
            self.values.get(name, set()).update(values.split("|"))
        for label in " ".join(v.QUESTION_LABELS.values()).split():
            self._add_label(self.config.features[label])
            self.families.add(v.LABELS[label].family)

    def _learn(self, rule: s.Rule, tables: Mapping[str, Table]) -> None:
        for label in labels_made(rule, tables, self.config):
            self._add_label(label)
        for name, values in features_made(rule, tables):
            self.features.add(name)
            self.values.get(name, set()).update(values)
            self.lemmas_made.update(values if name == "lemma" else ())

    def _add_label(self, features: Mapping[str, object]) -> None:
        self.relations.add(str(features.get("1")))
        self.subtypes.add(str(features.get("2")))
        if features.get("1") == v.ROLE:
            self.roles_made.add(str(features.get("2")))
        if self.sieves and features.get("1") == v.DISCOURSE and "2" in features:
            self._add_label(self.config.features[str(features["2"])])

    def clauses(self, clauses: Iterable[s.Clause], nodes: Collection[str]) -> Iterator[Error]:
        for clause in clauses:
            for owner, test in feature_tests(clause):
                if owner in nodes and test.name in test.at.text:  # A clause may only be implied by others.
                    yield from self.feature(test.at, test.name, test.expected)
            if isinstance(clause, s.EdgeClause):
                yield from self.label_test(clause.at, clause.test)

    def feature(self, at: s.Place, name: str, expected: object) -> Iterator[Error]:
        if not name.startswith("_"):
            yield from _unknown(at, "feature", name, self.features)
        if name == "lemma" and self.has_plain_lemmas and isinstance(expected, frozenset):
            yield from self._capitals(at, expected)
        if not isinstance(expected, frozenset) or name not in self.values:
            return
        values, is_tag = self.values[name], name in ("upos", "xpos")
        for value in sorted(expected if is_tag else {one for listed in expected for one in listed.split(",")}):
            # XPOS varies by treebank, so only a known tag in the wrong case, or a universal one, is suspect.
            if name == "xpos" and value.upper() not in values and value not in self.values["upos"]:
                continue
            other = "upos" if name == "xpos" else "xpos"
            crossed = is_tag and value in self.values[other]
            hint = f"it is a value of {other}" if crossed else "" if is_tag else _abbreviation(value, values)
            always = bool(hint) or (name == "upos" and self.has_universal_tags)
            yield from _unknown(at, values_of(name), value, values, hint, always)

    def _capitals(self, at: s.Place, lemmas: frozenset[str]) -> Iterator[Error]:
        """A treebank and a parser both show `Arsenal`, but labelling reads it as `arsenal`."""
        for lemma in sorted(lemmas - self.lemmas_made):
            if (plain := plain_spelling(lemma)) not in lemmas:
                hint = f"labelling puts lemmas in lower case: write `{plain}`, or test `form`"
                yield at.narrowed(lemma).error(f"no word has the lemma `{lemma}`", hint)

    def label_test(self, at: s.Place, test: s.LabelTest) -> Iterator[Error]:
        """The labels of a set are checked where it is declared."""
        written = tuple(label for label in test.labels if label in at.text)
        for features in label_structures(test._replace(labels=written), self.config):
            if "1" in features:
                yield from _unknown(at, "relation", features["1"], self.relations)
            if features.get("1") == v.ROLE and self.roles:
                role = features.get("2", "")
                yield from () if role in self.subtypes else _unknown(at, "role", role, self.roles | self.roles_made)
            elif "2" in features and "1" in features and "enhanced" not in features and self.config.name == "ud":
                yield from _unknown(
                    at, "subtype", features["2"].partition(":")[0], {one.partition(":")[0] for one in self.subtypes}
                )

    def converted_labels(self, at: s.Place, test: s.LabelTest) -> Iterator[Error]:
        """Authors copy labels from their own trees, but the later stages see only UD 2."""
        if test.labels and not test.negated and self.converted >= set(test.labels):
            hint = "the stage `normalize` turns every tree into UD 2; `trace --all` shows what becomes of the label"
            yield at.error(f"no edge is labelled `{test.labels[0]}` at this stage", hint)

    def new_label(self, at: s.Place, label: str) -> Iterator[Error]:
        """In a pipeline, an edge that is nearly one of the vocabulary would be added and never read."""
        family, name, _ = v.LABELS[label]
        if family not in known.RELATIONS:
            yield from _unknown(at, "family of edges", family, self.families)
        if family == v.ROLE:
            yield from _unknown(at, "role", name, self.roles)
        elif family == v.SLOT:
            yield from _unknown(
                at, "slot", name.partition(":")[0], _SLOTS, "the slots are " + ", ".join(_SLOTS), always=True
            )
        elif family == v.DEEP:
            yield from _unknown(at, "deep relation", name.partition(":")[0], _DEEP)


def _repeated(tested: Usage, kind: str) -> set[str]:
    """Return the names that several rules test, and that are therefore hardly slips."""
    return {name for name, count in tested.counts[kind].items() if count > 1}


def _abbreviation(value: str, values: Collection[str]) -> str:
    """Return a hint if a value spells out a known one, as `Finite` does `Fin`."""
    short = [one for one in sorted(values) if len(one) > 2 and value.lower().startswith(one.lower())]
    return f"did you mean `{short[-1]}`?" if short else ""


def _table(name: str) -> Table:
    part = s.LexiconPart(s.Place(s.File("", ""), 0, 0), name, str(RULES / "normalize" / name))
    return Loader().tables([part])[name]


_DEEP = ("subj", "obj", "iobj", "obl", "agent", "ref", "gap", "quote", "light", "passes", "copy", "remnant")


def misspelt_in_lexicon(declarations: Iterable[s.Class], lexicon: Lexicon) -> Iterator[Error]:
    """Check the classes and corrections in rule files; those in a lexicon folder are only parsed."""
    classes = lexicon.classes()
    generated, verbs_of = _generated_roles(lexicon), defaultdict[VerbClass | None, set[str]](set)
    for one in classes:
        for above in one.lineage:
            verbs_of[above].update(one.members)
    for declaration in declarations:
        target = next(filter(None, map(lexicon.get, declaration.names)), None)
        for verb in (verb for at, verb in target.never_had if at is declaration.at) if target else ():
            owners = [one.name for one in classes if verb in one.members]
            hint = "it is a member of " + ", ".join(owners) if owners else ""
            yield declaration.at.narrowed(verb).error(f"`{verb}` cannot be removed: the class does not list it", hint)
        verbs = verbs_of[target]
        for verb in (*declaration.preferred, *(verb for frame in declaration.frames for verb in frame.only)):
            if target and verb not in verbs:
                yield declaration.at.narrowed(verb).error(
                    f"`{verb}` is not a member of {target.name}",
                    did_you_mean(verb, verbs) or f"add: members {{ {verb} }}",
                )
        for frame in declaration.frames if target else ():
            yield from _frame(frame, generated.union(target.roles if target else ()), lexicon)


def doubtful_roles(declarations: Iterable[s.Class], lexicon: Lexicon) -> Iterator[Error]:
    """A class may invent roles, so one that is near a role of VerbNet's is only suspect."""
    generated = _generated_roles(lexicon)
    for declaration in declarations:
        for role, _ in declaration.roles:
            if role not in generated and (near := did_you_mean(role, generated, cutoff=0.8)):
                yield declaration.at.narrowed(role).error(f"`{role}` is not one of VerbNet's roles", near)


def unknown_rolesets(declarations: Iterable[s.LexiconDeclaration], propbank: PropBank) -> Iterator[Error]:
    for one in (one for one in declarations if isinstance(one, s.Numbers)):
        for name in (name for name in one.rolesets if name not in propbank):
            hint = did_you_mean(name, (other.name for other in propbank.of_verb(name.partition(".")[0])))
            yield one.at.narrowed(name).error(f"PropBank has no roleset `{name}`", hint)


def _generated_roles(lexicon: Lexicon) -> set[str]:
    return {role for one in lexicon.classes() if lexicon.is_generated(one.name) for role in one.roles}


def _frame(frame: s.Frame, roles: set[str], lexicon: Lexicon) -> Iterator[Error]:
    defined = {"phrase": set(lexicon.definitions.phrase), "preposition": set(lexicon.definitions.preposition)}
    for element in frame.elements:
        if isinstance(element, s.Phrase):
            yield from _unknown(
                frame.at,
                "category",
                element.category,
                _CATEGORIES,
                "a preposition is written {to} NP.Role",
                always=True,
            )
            if element.role:
                yield from _unknown(
                    frame.at, "role", element.role, roles, "declare it in the class's `roles`", always=True
                )
            for sign in element.signs:
                yield from _unknown(frame.at, "phrase sign", sign[1:], defined["phrase"] | defined["preposition"])
        elif isinstance(element, s.Preposition):
            for sign in (word for choice in element.choices for word in choice if word[0] in "+-"):
                yield from _unknown(frame.at, "class of prepositions", sign[1:], defined["preposition"], always=True)


def _unknown(
    at: s.Place, kind: str, name: str, names: Collection[str], hint: str = "", always: bool = False
) -> Iterator[Error]:
    """Report a name that is not known but is near a known one; with `always`, any that is not known."""
    near = "" if name in names else did_you_mean(name, names, cutoff=0.75)
    if near or (always and name not in names):
        yield at.narrowed(name).error(f"unknown {kind} `{name}`", hint if always and not near else near)
