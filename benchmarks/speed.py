"""CPU time as a multiple of a baseline program, peak memory, start-up time and the gain from two processes.

usage: python benchmarks/speed.py REFERENCE [--grew PROGRAM] [--only NAME ...]

REFERENCE holds bin/baseline, grs/workloads/, data/ud/ and data/ewt/. Each program runs as a whole process, in turn
with the baseline on the same file, and the median is taken.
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

OURS = [sys.executable, "-m", "grewpy_srl"]
WORKLOADS = ("function-heads", "constructions", "roles")
PARTS = (*WORKLOADS, "apply", "growth", "start", "jobs")
Command = Sequence[str | Path]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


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


def measure(part: str, options: argparse.Namespace, folder: Path) -> str:
    reference, repeats = options.reference, options.repeats
    baseline = [sys.executable, reference / "bin/baseline"]
    ud, ewt = reference / "data/ud/en_ewt-ud-dev.conllu", reference / "data/ewt/train.conllu"
    apply = [*OURS, "apply", "--format", "jsonl", "--jobs"]

    def transform(workload: str) -> tuple[Path, str]:
        top = reference / "grs/workloads" / workload
        return top / "rules.grs", (top / "config").read_text().strip() if (top / "config").exists() else "ud"

    if part in WORKLOADS:
        corpus, (rules, config) = repeated(ud, 5, folder), transform(part)
        commands = [
            [*baseline, corpus],
            [*OURS, "transform", "--jobs", "1", "--grs", rules, "--config", config, corpus],
        ]
        if options.grew:
            commands.append([options.grew, "transform", "-grs", rules, "-config", config, "-i", corpus])
        unit, *costs = in_turn(commands, repeats)
        named = zip(("grew-srl", "Grew"), costs, strict=False)
        return "; ".join(
            f"{name} {cost.cpu / unit.cpu:.2f} × baseline, {cost.megabytes:.0f} MB" for name, cost in named
        )
    if part == "apply":
        unit, cost = in_turn([[*baseline, ewt], [*apply, "1", ewt]], repeats)
        return f"{cost.cpu / unit.cpu:.2f} × baseline, {cost.megabytes:.0f} MB"
    if part == "growth":
        rules, config = transform(WORKLOADS[0])
        rewrite = [*OURS, "transform", "--jobs", "1", "--grs", rules, "--config", config]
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
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    run([*OURS, "apply", options.reference / "data/ewt/dev.conllu"])  # warms the caches
    with tempfile.TemporaryDirectory() as folder:
        for part in options.only:
            print(f"{part}: {measure(part, options, Path(folder))}", flush=True)


if __name__ == "__main__":
    main()
