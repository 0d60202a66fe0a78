from __future__ import annotations

from collections.abc import Callable
from typing import Any

import click

from grewpy_srl.cli import common, outputs
from grewpy_srl.cli.labeller import labeller_options, make_labeller, spacy_option
from grewpy_srl.corpus.output import open_output
from grewpy_srl.evaluation.evaluate import compare, errors_as_conllu, score_corpus, summary
from grewpy_srl.evaluation.experiments import run_experiments
from grewpy_srl.evaluation.framenet import FrameNet
from grewpy_srl.evaluation.framenet_gold import framenet_gold
from grewpy_srl.evaluation.gold import GoldCorpus
from grewpy_srl.evaluation.parallel import OnProgress
from grewpy_srl.evaluation.propbank_gold import propbank_gold
from grewpy_srl.lexicon.semlink import RoleMap
from grewpy_srl.render.evaluation import scores_view
from grewpy_srl.render.plots import new_figure, save_plots
from grewpy_srl.render.terminal import progress_bars
from grewpy_srl.text.parser import Parser
from grewpy_srl.workbench.project import variant

framenet_options = common.options(
    common.folder_option(
        "--framenet", "*.xml", metavar="DIR", help="FrameNet 1.5 or 1.7. Default: as installed, or NLTK's."
    ),
    click.option("--semlink", metavar="FILE", help="SemLink's vn-fn-roles.xml. Default: as installed."),
    click.option("--parses", multiple=True, metavar="FILE", help="Trees of FrameNet's sentences, in CoNLL-U."),
)
report_options = common.options(
    click.option("--plot", metavar="DIR", help="Write plots to this folder."),
    common.format_option("pretty", "json"),
    common.output_option,
    outputs.force_option,
    common.jobs_option,
)
_options = common.options(
    click.option("--arguments", type=click.Choice(["automatic", "gold"]), default="automatic", show_default=True),
    click.option("--experiments", is_flag=True, help="Also rerun the first paper's Tables 2 and 3 and Figure 2."),
    click.option(
        "--against", multiple=True, metavar="X", help="Test against the same with X: a rule file, or a name to switch."
    ),
    click.option("--errors", metavar="FILE", help="Write the sentences with errors as CoNLL-U, for `trace`."),
    click.option("--min-confidence", type=click.FloatRange(0, 1), default=0.0, metavar="X", help="As in `apply`."),
    report_options,
    labeller_options,
)


@click.group("evaluate")
def command() -> None:
    """Score the labeller on FrameNet or on Universal PropBank."""


@command.command()
@framenet_options
@click.option("--split", type=click.Choice(["dev", "test", "all"]), help="Default: what --parses covers, else dev.")
@spacy_option
@_options
def framenet(**options: Any) -> None:
    """Score on FrameNet's full text, mapped to VerbNet 3.2 roles through SemLink. Without --parses, spaCy parses it."""
    options["verbnet"] = options["verbnet"] or "verbnet-3.2"

    def read(on_progress: OnProgress) -> GoldCorpus:
        corpus = FrameNet.find(options["framenet"], options["jobs"], on_progress)
        trees = {"split": options["split"], "parses": options["parses"], "parser": Parser(options["spacy_model"])}
        return framenet_gold(corpus, RoleMap.load(options["semlink"]), options["verbnet"], **trees)

    _evaluate(read, options)


@command.command()
@click.argument("corpus", nargs=-1)
@common.folder_option("--frames", "*.xml", metavar="DIR", help="PropBank's frame files. Default: built in.")
@_options
def propbank(corpus: tuple[str, ...], frames: str | None, **options: Any) -> None:
    """Score on Universal PropBank files; by default the installed development set."""
    _evaluate(lambda _: propbank_gold(corpus, frames, options["verbnet"]), options)


def _evaluate(read: Callable[[OnProgress], GoldCorpus], options: dict[str, Any]) -> None:
    labeller, gold_arguments = make_labeller(options), options["arguments"] == "gold"
    other = variant(labeller.settings, options["against"]) if options["against"] else None
    if options["plot"]:
        new_figure()  # fails now, and not after the run, if the extra is missing
    with progress_bars() as on_progress:
        corpus, how = read(on_progress), (options["jobs"], on_progress)
        outputs.check_report("evaluate", options, options["output"])
        outputs.check("errors", options["force"], options["errors"])
        scores = score_corpus(labeller, corpus, gold_arguments, *how)
        report = summary(corpus, scores, gold_arguments)
        if other:
            comparison = compare(scores, score_corpus(other, corpus, gold_arguments, *how))
            report |= {"against": ", ".join(options["against"]), "comparison": comparison}
        if options["experiments"]:
            report |= run_experiments(labeller.settings, corpus, *how)
    common.emit(options["form"], options["output"], report, scores_view(report))
    if options["errors"]:
        with open_output(options["errors"]) as write:
            write("".join(errors_as_conllu(corpus, scores)))
    if options["plot"]:
        save_plots(report, options["plot"])
