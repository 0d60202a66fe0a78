"""The names in a loaded rule set, and where each comes from."""

from __future__ import annotations

from collections import defaultdict

from grewpy_srl.engine import Rule, RuleSet
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.vocabulary import ROLE
from grewpy_srl.language import syntax as s
from grewpy_srl.language.names import all_clauses, feature_tests
from grewpy_srl.language.packages import Package
from grewpy_srl.workbench.effects import features_made, labels_made


class Index:
    """Labels and features with the rules that make them. One that rules only test has none."""

    def __init__(self, subject: Labeller | RuleSet | None) -> None:
        self.labeller = subject if isinstance(subject, Labeller) else None
        self.rules = subject.rules if isinstance(subject, Labeller) else subject or RuleSet.from_text("")
        self.classes = self.labeller.lexicon.classes() if self.labeller else []
        self.roles = {role for one in self.classes for role in one.roles}
        self.labels = defaultdict[str, list[Rule]](list, {f"{ROLE}:{role}": [] for role in self.roles})
        self.features = defaultdict[str, list[Rule]](list)
        self.values = defaultdict[str, set[str]](set)
        for rule in self.rules.rules.values():
            self._add(rule)

    def package_at(self, at: s.Place) -> Package:
        """Return the package from which a name in a strategy is looked up."""
        strats = [
            (package, one)
            for package, one in self.rules.tree.root.walk()
            if not isinstance(one, Package)
            and not package.rule
            and one.at.file.text == at.file.text
            and one.at.start <= at.start
        ]
        return max(strats, key=lambda pair: pair[1].at.start)[0] if strats else self.rules.tree.root

    def changeable(self, keyword: str) -> list[str]:
        """Return the full names of the rules and their cases, or of the packages."""
        tree = self.rules.tree
        packages = {holder.path_of(one.name): one for holder, one in tree.root.walk() if isinstance(one, Package)}
        changed = {one.name for one in tree.changes.made}
        if keyword == "package":
            return [name for name, one in packages.items() if not one.rule and name not in changed]
        return [*self.rules.rules, *changed, *(name for name, one in packages.items() if one.rule)]

    def rules_at(self, at: s.Place) -> list[str]:
        """Return the changed rules that a heading names: that of a change, or the rule's own."""
        here = (
            name
            for change, name, was_at in self.rules.tree.changes.made
            for place in (change.name_at, was_at._replace(end=was_at.start + was_at.text.index("{")))
            if place.file.text == at.file.text and place.start <= at.start <= place.end
        )
        return list(dict.fromkeys(here))

    def _add(self, rule: Rule) -> None:
        config = self.rules.config
        for made in labels_made(rule.syntax, rule.tables, config):
            parts = {name: value for name, value in made.items() if isinstance(value, str)}
            # A label that is joined from parts, as in "slot:" + lexicon.slot, is not known here.
            if "1" in parts and len(parts) == len(made) and not config.spell(parts).endswith(":"):
                self.labels[config.spell(parts)].append(rule)
        for name, values in features_made(rule.syntax, rule.tables):
            self.features[name].append(rule)
            self.values[name].update(values)
        for clause in all_clauses(rule.syntax.request):
            for label in clause.test.labels if isinstance(clause, s.EdgeClause) else ():
                self.labels.setdefault(label, [])
            for owner, test in feature_tests(clause):
                if owner in rule.pattern.scope.nodes:
                    self.features.setdefault(test.name, [])
