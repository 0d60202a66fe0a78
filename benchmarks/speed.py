"""CPU time and peak memory of whole runs, beside a baseline program and beside another version.

usage: python benchmarks/speed.py REFERENCE [--against COMMIT_OR_FOLDER] [--grew PROGRAM] [--only PART ...]

REFERENCE holds bin/baseline, grs/workloads/, data/ud/ and data/ewt/. The programs of a job run as whole processes, in
turn, and the median is taken. docs/speed.md describes the parts.
"""

from __future__ import annotations

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

TOP = Path(__file__).resolve().parents[1]
WORKLOADS = ("function-heads", "constructions", "roles")
# The arguments of each tool. It is timed on one sentence and on a treebank, of which `trace` shows the first 200.
TOOLS = {
    "trace": ("trace", "--limit", "200"),
    "grep": ("grep", "--jobs", "1", "--request", "pattern { V -[obj]-> O }"),
    "diff": ("diff", "--jobs", "1", "--disable", "control"),
    "gaps": ("gaps", "--jobs", "1"),
}
APPLY = ("apply", "--format", "jsonl", "--jobs")
PARTS = ("apply", "start", *WORKLOADS, *TOOLS, "growth", "jobs")
Command = Sequence[str | Path]


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def program(top: Path, cache: Path) -> list[str]:
    """Return the command that runs the copy of grew-srl in a folder, whichever one is installed."""
    compileall.compile_dir(top / "grewpy_srl", quiet=1)  # as installing it does
    return ["env", f"PYTHONPATH={top}", f"GREW_SRL_CACHE={cache}", sys.executable, "-P", "-m", "grewpy_srl"]


def check_out(commit: str, folder: Path) -> Path:
    """Return a folder that holds a commit. A folder that holds a checkout stands for itself."""
    if Path(commit, "grewpy_srl").is_dir():
        return Path(commit).resolve()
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


class Bench:
    """The programs to compare, and the files that they run on."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder, data = options, folder, options.reference / "data"
        self.ud, self.ewt, self.one = data / "ud/en_ewt-ud-dev.conllu", data / "ewt/train.conllu", folder / "one.conllu"
        with self.ewt.open(encoding="utf-8") as lines:
            self.one.write_text("".join(takewhile(str.strip, lines)), encoding="utf-8")
        self.ours = program(TOP, folder / "cache")
        self.versions = {"grew-srl": self.ours}
        if options.against:
            earlier = check_out(options.against, folder / "earlier")
            self.versions[options.against] = program(earlier, folder / "earlier-cache")
        for command in self.versions.values():
            run([*command, *APPLY, "1", self.ewt])  # fills the cache with the verbs of that file

    def measure(self, part: str) -> Iterator[str]:
        if part == "apply":
            yield self.side_by_side([*APPLY, "1"], self.ewt)
        elif part == "start":
            yield "one sentence: " + self.side_by_side([*APPLY, "1"], self.one)
        elif part in WORKLOADS:
            (rules, config), grew = self.workload(part), self.options.grew
            theirs = [grew, "transform", "-grs", rules, "-config", config, "-i"] if grew else None
            yield self.side_by_side(self.transform(part), repeated(self.ud, 5, self.folder), theirs)
        elif part in TOOLS:
            yield "one sentence: " + self.side_by_side(TOOLS[part], self.one)
            yield "a treebank: " + self.side_by_side(TOOLS[part], self.ewt)
        elif part == "growth":
            yield self.growth([*APPLY, "1"], self.ewt, 1)
            yield self.growth(self.transform(WORKLOADS[0]), self.ud, 2)
        else:
            million, repeats = repeated(self.ewt, 5, self.folder), min(self.options.repeats, 3)
            alone, both = in_turn([[*self.ours, *APPLY, jobs, million] for jobs in "12"], repeats)
            yield f"two processes are {alone.wall / both.wall:.2f} times as fast as one on a million words"

    def side_by_side(self, arguments: Command, corpus: Path, grew: Command | None = None) -> str:
        commands = {name: [*command, *arguments] for name, command in self.versions.items()}
        for command in commands.values():
            run([*command, self.one])  # The first run of a job compiles modules and rules.
        commands |= {"Grew": [*grew]} if grew else {}
        baseline = [sys.executable, self.options.reference / "bin/baseline"]
        unit, *timed = in_turn([[*one, corpus] for one in (baseline, *commands.values())], self.options.repeats)
        costs, lines = dict(zip(commands, timed, strict=True)), []
        for name, cost in costs.items():
            ratio = "" if corpus == self.one else f", {cost.cpu / unit.cpu:.2f} × baseline"
            lines.append(f"{name} {cost.cpu:.2f} s{ratio}, {cost.megabytes:.0f} MB")
        if against := self.options.against:
            lines.append(f"{costs[against].cpu / costs['grew-srl'].cpu:.2f} times as fast as {against}")
        return "; ".join(lines)

    def growth(self, arguments: Command, corpus: Path, times: int) -> str:
        files = [repeated(corpus, count, self.folder) for count in (times, 10 * times)]
        short, long = in_turn([[*self.ours, *arguments, file] for file in files], 1)
        memory = f"{short.megabytes:.0f} to {long.megabytes:.0f} MB"
        return f"{arguments[0]} on a file ten times as long: {long.cpu / short.cpu:.1f} × the time, {memory}"

    def workload(self, name: str) -> tuple[Path, str]:
        top = self.options.reference / "grs/workloads" / name
        return top / "rules.grs", (top / "config").read_text().strip() if (top / "config").exists() else "ud"

    def transform(self, name: str) -> Command:
        rules, config = self.workload(name)
        return ["transform", "--jobs", "1", "--grs", rules, "--config", config]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--grew", help="the path of a Grew program to time beside ours")
    parser.add_argument("--against", metavar="COMMIT", help="a commit, or a checkout's folder, to time beside ours")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, Path(folder))
        for part in options.only:
            for line in bench.measure(part):
                print(f"{part}: {line}", flush=True)


if __name__ == "__main__":
    main()
