"""How long an editor waits for diagnostics after an edit to the largest built-in files.

usage: python benchmarks/editor.py [FILE...] [--edits N]

The real server runs as a process, over its protocol. Each edit adds a rule or a class with a misspelt name, unsaved,
and the clock stops when a diagnostic names it. The target is half a second. On Linux the server's CPU time is given
too, which is the figure to trust on a busy machine.
"""

from __future__ import annotations

import argparse
import asyncio
import os
import statistics
import sys
import time
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

from grewpy_srl.resources import RULES

RULE = "\nrule added {{ pattern {{ X [] }} commands {{ Slip{number}.f = a }} }}\n"
CLASS = "\nclass added-999 {{ members {{ zorp }} Slip{number} }}\n"
SAMPLE = "\nsample Go/go/VB\n  has Go [lemma=Slip{number}]\n"
SOUND = "\n% {number}\n"


def cpu_seconds(pid: int) -> float:
    stat = Path(f"/proc/{pid}/stat")
    ticks = stat.read_text().rpartition(")")[2].split()[11:13] if stat.exists() else ["nan"]
    return sum(map(float, ticks)) / (os.sysconf("SC_CLK_TCK") if stat.exists() else 1)


async def measure(path: Path, edits: int) -> None:
    client, arrived = LanguageClient("benchmark", "1"), asyncio.Queue[lsp.PublishDiagnosticsParams]()
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: arrived.put_nowait(params))
    await client.start_io(sys.executable, "-m", "grewpy_srl", "lsp")
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities()))
    uri, pid, version, opened = path.as_uri(), client._server.pid, 0, set[Path]()
    samples = path.with_suffix(".samples")

    def edit(file: Path, added: str) -> None:
        edited = file.read_text(encoding="utf-8") + added.format(number=version)
        if file in opened:
            document = lsp.VersionedTextDocumentIdentifier(version, file.as_uri())
            change = lsp.TextDocumentContentChangeWholeDocument(edited)
            client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        else:
            item = lsp.TextDocumentItem(file.as_uri(), "grs", version, edited)
            client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
            opened.add(file)

    async def timed(name: str, edits: dict[Path, str], awaited: str, count: int) -> None:
        nonlocal version
        walls, cpus = [], []
        for _ in range(count):
            version += 1
            start, cpu = time.perf_counter(), cpu_seconds(pid)
            for file, added in edits.items():
                edit(file, added)
            while True:
                found = await asyncio.wait_for(arrived.get(), 120)
                said = " ".join(one.message for one in found.diagnostics)
                if found.uri == uri and found.version == version and awaited.format(number=version) in said:
                    break
            walls.append(time.perf_counter() - start)
            cpus.append(cpu_seconds(pid) - cpu)
            await asyncio.sleep(1)
        median = statistics.median
        print(f"  {name}: median {median(walls):.2f} s, worst {max(walls):.2f} s; CPU {median(cpus):.2f} s")

    print(f"{path.name} ({path.stat().st_size:,} bytes)")
    slip = CLASS if path.parent.name == "verbnet" else RULE
    await timed("opening", {path: slip}, "Slip{number}", 1)
    await timed("an edit with a mistake", {path: slip}, "Slip{number}", edits)
    await timed("an edit without one", {path: SOUND}, "", edits)
    if samples.exists():
        await timed("until its samples have run", {samples: SAMPLE, path: SOUND}, "Slip{number}", edits)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--edits", type=int, default=7)
    options = parser.parse_args()
    by_size = sorted(RULES.rglob("*.grs"), key=lambda path: -path.stat().st_size)
    with_samples = next(path for path in by_size if path.with_suffix(".samples").exists())
    for path in options.files or dict.fromkeys([by_size[0], with_samples]):
        asyncio.run(measure(path.resolve(), options.edits))


if __name__ == "__main__":
    main()
