from __future__ import annotations

from typing import Any

import click

from grewpy_srl.cli import common, outputs
from grewpy_srl.cli.evaluate import framenet_options, report_options
from grewpy_srl.evaluation.clusters import leave_one_verb_out, verbnet_classes
from grewpy_srl.evaluation.framenet import FrameNet
from grewpy_srl.evaluation.framenet_gold import errors_by_frame
from grewpy_srl.evaluation.uniformity import PAPER_FRAMES, Options, read_frames, study
from grewpy_srl.lexicon.semlink import RoleMap
from grewpy_srl.render.evaluation import uniformity_view
from grewpy_srl.render.plots import new_figure, save_plots
from grewpy_srl.render.terminal import progress_bars


@click.command("uniformity")
@click.option("--frames", default="all", metavar="A,B", help="Frame names; `paper` for its 16; `all`, the default.")
@click.option("--min-share", type=click.FloatRange(0, 1), default=0.0, help="Drop elements rarer than this in a frame.")
@click.option("--lemma", is_flag=True, help="Let the learner see the verb.")
@click.option("--seed", default=0, show_default=True, help="For the folds and for RIPPER.")
@click.option("--show-rules", is_flag=True, help="Print RIPPER's rules for each frame. The JSON always has them.")
@click.option("--clusters", is_flag=True, help="Test whether clusters of verbs predict an unseen verb.")
@framenet_options
@click.option(
    "--verbnet", default="verbnet-3.2", metavar="DIR", help="VerbNet 3.2, for --parses. Default: as installed."
)
@report_options
def command(frames: str, min_share: float, lemma: bool, seed: int, **options: Any) -> None:
    """Correlate the uniformity of frames with a learner's error; with --parses, also with our labeller's."""
    names = {"all": (), "paper": PAPER_FRAMES}.get(frames, [name.strip() for name in frames.split(",") if name.strip()])
    if options["plot"]:
        new_figure()  # fails now, and not after the run, if the extra is missing
    with progress_bars() as on_progress:
        framenet, errors = FrameNet.find(options["framenet"], options["jobs"], on_progress), None
        if options["parses"]:
            errors = errors_by_frame(framenet, RoleMap.load(options["semlink"]), options["verbnet"], options["parses"])
        data = read_frames(framenet, names, Options(min_share, lemma))
        outputs.check_report("uniformity", options, options["output"])
        report = study(framenet, data, seed, errors)
        if options["clusters"]:
            report["clustering"] = leave_one_verb_out(data, verbnet_classes())
    common.emit(options["form"], options["output"], report, uniformity_view(report, options["show_rules"]))
    if options["plot"]:
        save_plots(report, options["plot"])
