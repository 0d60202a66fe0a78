"""CPU time of `grew-srl report` and of its page, on a table of events that is repeated until it is large.

usage: python benchmarks/report.py EVENTS.tsv [ROWS]

The unit is the time that Python's csv module takes to read the same table into dictionaries. The page needs
playwright and chromium.
"""

from __future__ import annotations

import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from itertools import count, islice
from pathlib import Path

from playwright.sync_api import sync_playwright

READ = "import csv, sys; list(csv.DictReader(open(sys.argv[1], encoding='utf-8', newline=''), delimiter='\\t'))"
# Each copy has sentences and undergoers of its own, as more documents would.
DISTINCT = ("doc", "sentence", "undergoer_entity")
ACTIONS = {"an actor": "#actors tbody button", "all actors": "#everyone", "a filter": "#statuses .open"}


def enlarge(source: str, size: int, target: Path) -> None:
    with open(source, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    copies = (row | {name: row[name] and f"{row[name]} {n}" for name in DISTINCT} for n in count() for row in rows)
    with target.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter="\t")
        writer.writeheader()
        writer.writerows(islice(copies, size))


def cpu_time(*arguments: str | Path) -> float:
    before = os.times()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def time_page(path: Path) -> None:
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def spent() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(float(one["value"]) for one in metrics if one["name"] == "TaskDuration")

        page.goto(path.as_uri())
        print(f"the page, {path.stat().st_size / 1e6:.0f} MB, opens in {spent():.2f} s")
        for name, selector in ACTIONS.items():
            before = spent()
            page.evaluate("selector => document.querySelector(selector).click()", selector)
            print(f"  choosing {name}: {spent() - before:.2f} s")


def main(source: str, size: str = "100000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "events.tsv")
        enlarge(source, int(size), table)
        for name in ("counts.tsv", "network.gexf", "page.html"):
            command = "-m", "grewpy_srl", "report", table, "-o", Path(folder, name)
            pairs = [(cpu_time(*command), cpu_time("-c", READ, table)) for _ in range(3)]
            ratio = statistics.median(own / unit for own, unit in pairs)
            print(f"{name}: {ratio:.1f} times the unit, {statistics.median(own for own, _ in pairs):.2f} s")
        time_page(Path(folder, "page.html"))


if __name__ == "__main__":
    main(*sys.argv[1:])
