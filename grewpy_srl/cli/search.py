"""What `grep` and `count` share: the choice between the input's trees and their labels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from grewpy_srl.cli import common, grew, outputs
from grewpy_srl.cli.labeller import labeller_options, make_labeller, result_options, text_options
from grewpy_srl.corpus import rewriting
from grewpy_srl.corpus.hits import Hits
from grewpy_srl.corpus.inputs import Inputs
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.engine import Query
from grewpy_srl.workbench.search import hints

if TYPE_CHECKING:
    from grewpy_srl.workbench.search.labelled import Search

search_options = common.options(
    common.config_option,
    common.output_option,
    outputs.force_option,
    common.worker_options,
    click.option("--labelled", is_flag=True, help="Search the labels too. The options below are those of `apply`."),
    result_options,
    text_options,
    common.keep_columns_option("Columns of the input for a request to see, as in meta.outlet."),
    labeller_options,
    common.scheduler_option,
)


@dataclass
class Searching:
    """The requests of one run, and the corpus that they are matched against."""

    queries: dict[str, Query]
    keys: Sequence[str]
    corpus: Inputs[Any]
    workers: Workers
    search: Search | None
    unlabelled: hints.Unlabelled
    is_amiss: bool = True
    """Whether a request found nothing, or a key had no value."""

    def grep(self) -> Iterator[Hits]:
        (query,) = self.queries.values()
        if self.search:
            return map(self._noted, self.search.grep(query, self.corpus, self.keys))
        return rewriting.grep(query, self.unlabelled.watch(self.corpus), self.workers, self.keys)

    def _noted(self, hits: Hits) -> Hits:
        self.is_amiss = self.is_amiss and all(None in one.get("keys", {}).values() for one in hits.matches)
        return hits

    def count_each(self) -> rewriting.Tally:
        if not self.search:
            return rewriting.count_each(self.queries, self.unlabelled.watch(self.corpus), self.keys, self.workers)
        tally = self.search.count_each(self.queries, self.corpus, self.keys)
        self.is_amiss = 0 in tally.values() or all(None in values for values in tally)
        return tally


@contextmanager
def searching(options: dict[str, Any]) -> Iterator[Searching]:
    """Yield a search as the options describe it, and afterwards say what may have kept it from finding more."""
    _check(options)
    labeller, keys = make_labeller(options) if options["labelled"] else None, options["keys"]
    rules = labeller.rules if labeller else None
    queries = {one: Query.from_argument(one, options["config"], rules) for one in options["requests"]}
    paths, unlabelled = (
        grew.corpus_paths(options["corpus"], options["inputs"]),
        hints.Unlabelled(queries.values(), keys),
    )
    how = options["output"], options["jobs"], options["on_error"], options["scheduler"], options
    with common.running(paths, *how, quiet=options["quiet"]) as (corpus, workers), ExitStack() as stack:
        search = None
        if labeller:
            from grewpy_srl.labelling.jobs import adapt
            from grewpy_srl.workbench.search.labelled import Search

            common.warn(map(str, hints.options_needed(queries.values(), keys, labeller)))
            if options["adapt"]:
                corpus = stack.enter_context(corpus.rereadable())
                labeller = adapt(labeller, corpus, workers, labeller.parser if corpus.is_text else None)
            search = Search(labeller, workers)
        yield (run := Searching(queries, keys, corpus, workers, search, unlabelled))
    if not search:
        return common.warn(map(str, unlabelled.hints))
    common.warn(map(str, hints.misspelt(queries.values(), keys, search.labeller) if run.is_amiss else ()))
    common.warn(filter(None, [search.coverage.warning]))


def _check(options: dict[str, Any]) -> None:
    context = click.get_current_context()
    names = [one.name for one in context.command.params]
    for option in context.command.params[names.index("labelled") :] if not options["labelled"] else ():
        if context.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{option.opts[0]} is for a search of the labels; add --labelled")
    if options["labelled"] and options["config"] != "ud":
        raise click.UsageError("a labelled graph has UD's labels; leave out --config")
