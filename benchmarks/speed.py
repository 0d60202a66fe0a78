"""CPU time as a multiple of a baseline program, peak memory, start-up time and the gain from two processes.

usage: python benchmarks/speed.py REFERENCE [--grew PROGRAM] [--against COMMIT] [--only NAME ...]

REFERENCE holds bin/baseline, grs/workloads/, data/ud/ and data/ewt/. Each program runs as a whole process, in turn
with the baseline on the same file, and the median is taken. With --against, so does the program of that commit.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

TOP = Path(__file__).resolve().parents[1]
WORKLOADS = ("function-heads", "constructions", "roles")
PARTS = (*WORKLOADS, "apply", "growth", "start", "jobs")
Command = Sequence[str | Path]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def program(top: Path, cache: Path) -> list[str]:
    """Return the command that runs the copy of grew-srl in a folder, whichever one is installed."""
    return ["env", f"PYTHONPATH={top}", f"GREW_SRL_CACHE={cache}", sys.executable, "-P", "-m", "grewpy_srl"]


def check_out(commit: str, folder: Path) -> Path:
    folder.mkdir()
    archive = subprocess.run(["git", "-C", TOP, "archive", commit], stdout=subprocess.PIPE, check=False)
    if archive.returncode:
        sys.exit(f"cannot check out {commit}")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def run(command: Command) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024)


def in_turn(commands: Sequence[Command], repeats: int) -> list[Cost]:
    rounds = [[run(command) for command in commands] for _ in range(repeats)]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def repeated(source: Path, times: int, folder: Path) -> Path:
    target, text = folder / f"{source.stem}-{times}.conllu", source.read_bytes()
    with target.open("wb") as stream:
        stream.writelines([text] * times)
    return target


def measure(part: str, options: argparse.Namespace, folder: Path, ours: Command, earlier: Command | None) -> str:
    reference, repeats = options.reference, options.repeats
    baseline = [sys.executable, reference / "bin/baseline"]
    ud, ewt = reference / "data/ud/en_ewt-ud-dev.conllu", reference / "data/ewt/train.conllu"
    labelling = ["apply", "--format", "jsonl", "--jobs"]
    apply = [*ours, *labelling]

    def side_by_side(arguments: Command, corpus: Path, grew: Command | None = None) -> str:
        commands = {"baseline": [*baseline, corpus], "grew-srl": [*ours, *arguments, corpus]}
        if earlier:
            commands[options.against] = [*earlier, *arguments, corpus]
        if grew:
            commands["Grew"] = [*grew, corpus]
        costs = dict(zip(commands, in_turn(list(commands.values()), repeats), strict=True))
        unit = costs.pop("baseline")
        lines = [
            f"{name} {cost.cpu / unit.cpu:.2f} × baseline, {cost.megabytes:.0f} MB" for name, cost in costs.items()
        ]
        if earlier:
            lines.append(f"{costs[options.against].cpu / costs['grew-srl'].cpu:.2f} times as fast as {options.against}")
        return "; ".join(lines)

    def transform(workload: str) -> tuple[Path, str]:
        top = reference / "grs/workloads" / workload
        return top / "rules.grs", (top / "config").read_text().strip() if (top / "config").exists() else "ud"

    if part in WORKLOADS:
        rules, config = transform(part)
        grew = [options.grew, "transform", "-grs", rules, "-config", config, "-i"] if options.grew else None
        arguments: Command = ["transform", "--jobs", "1", "--grs", rules, "--config", config]
        return side_by_side(arguments, repeated(ud, 5, folder), grew)
    if part == "apply":
        return side_by_side([*labelling, "1"], ewt)
    if part == "growth":
        rules, config = transform(WORKLOADS[0])
        rewrite = [*ours, "transform", "--jobs", "1", "--grs", rules, "--config", config]
        lines = []
        for name, command, source, times in (("apply", [*apply, "1"], ewt, 1), ("transform", rewrite, ud, 2)):
            short, long = in_turn([[*command, repeated(source, n, folder)] for n in (times, 10 * times)], 1)
            lines.append(
                f"{name} {long.cpu / short.cpu:.1f} × the time, {short.megabytes:.0f} to {long.megabytes:.0f} MB"
            )
        return "on a file ten times as long: " + "; ".join(lines)
    if part == "start":
        (one := folder / "one.conllu").write_text(
            ewt.read_text(encoding="utf-8").partition("\n\n")[0], encoding="utf-8"
        )
        return f"one sentence in {in_turn([[*apply, '1', one]], repeats)[0].wall:.2f} s"
    million = repeated(ewt, 5, folder)
    alone, both = in_turn([[*apply, "1", million], [*apply, "2", million]], min(repeats, 3))
    return f"two processes are {alone.wall / both.wall:.2f} times as fast as one on a million words"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--grew", help="the path of a Grew program to time beside ours")
    parser.add_argument("--against", metavar="COMMIT", help="a commit of this repository to time beside ours")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        ours = program(TOP, Path(folder, "cache"))
        earlier = (
            program(check_out(options.against, Path(folder, "earlier")), Path(folder, "earlier-cache"))
            if options.against
            else None
        )
        for command in filter(None, (ours, earlier)):
            run([*command, "apply", options.reference / "data/ewt/train.conllu"])  # warms the caches
        for part in options.only:
            print(f"{part}: {measure(part, options, Path(folder), ours, earlier)}", flush=True)


if __name__ == "__main__":
    main()
