"""The learning curve, the confusion matrix, and U against error."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.output import replacing
from grewpy_srl.errors import missing_extra
from grewpy_srl.render.evaluation import confusion_roles

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def new_figure() -> Figure:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise missing_extra("plot", "--plot") from None
    return Figure(figsize=(6.4, 4.6), layout="constrained")


def save_plots(report: dict[str, Any], folder: PathLike) -> list[Path]:
    """Write a PNG for each plot that a report has the data for."""
    paths = []
    for key, (name, draw) in _PLOTS.items():
        if report.get(key):
            figure = new_figure()
            draw(figure.add_subplot(), report[key])
            Path(folder).mkdir(parents=True, exist_ok=True)
            paths.append(Path(folder, f"{name}.png"))
            with replacing(paths[-1]) as draft:
                figure.savefig(draft, format="png", dpi=100, metadata={"Software": None})
    return paths


def _learning_curve(axes: Axes, rows: list[dict[str, float]]) -> None:
    for key, label in (("f1", "F1"), ("accuracy", "accuracy")):
        axes.plot([row["share"] for row in rows], [row[key] for row in rows], marker="o", label=label)
    axes.set(xlabel="share of the text that the counts are learned from (%)", ylabel="the paper's measure (%)")
    axes.set_title("The predicate-slot model, with gold arguments")
    axes.legend()


def _confusion(axes: Axes, confusion: dict[str, dict[str, int]]) -> None:
    roles = confusion_roles(confusion, 14)
    counts = [[confusion[gold].get(role, 0) for role in roles] for gold in roles]
    shares = [[count / sum(confusion[gold].values()) for count in row] for gold, row in zip(roles, counts, strict=True)]
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for y, row in enumerate(counts):
        for x, count in enumerate(row):
            colour = "white" if shares[y][x] > 0.5 else "black"
            axes.text(x, y, str(count or ""), ha="center", va="center", fontsize=7, color=colour)
    axes.set_xticks(range(len(roles)), roles, rotation=60, ha="right", parse_math=False)
    axes.set_yticks(range(len(roles)), roles, parse_math=False)
    axes.set(xlabel="our role", ylabel="gold role")


def _uniformity(axes: Axes, frames: list[dict[str, Any]]) -> None:
    frames = [frame for frame in frames if None not in (frame["uniformity"], frame["error_rate"])]
    sizes = [8 + 2 * frame["instances"] ** 0.5 for frame in frames]
    axes.scatter(
        [frame["uniformity"] for frame in frames], [frame["error_rate"] for frame in frames], sizes, alpha=0.45
    )
    for frame in frames if len(frames) <= 20 else ():
        axes.annotate(frame["frame"], (frame["uniformity"], frame["error_rate"]), fontsize=7, parse_math=False)
    axes.set(xlabel="uniformity U", ylabel="RIPPER's error rate (%)", title="Frames; larger ones have more sentences")


_PLOTS: dict[str, tuple[str, Callable[[Axes, Any], None]]] = {
    "learning_curve": ("learning-curve", _learning_curve),
    "confusion": ("confusion", _confusion),
    "frames": ("uniformity", _uniformity),
}
