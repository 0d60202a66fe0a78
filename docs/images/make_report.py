"""Draw the README's picture of a report. It needs spaCy's model, playwright and chromium."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from grewpy_srl import Report, write_report
from grewpy_srl.cli import cli
from grewpy_srl.resources import CORPORA

with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
    events, report = Path(folder, "events.tsv"), Path(folder, "report.html")
    options = ["--format", "events", "--keep-columns", "date,outlet", "--jobs", "1", "-o", str(events)]
    cli(["apply", "--text", str(CORPORA / "harbour.csv"), *options], standalone_mode=False)
    write_report(Report(events), report)
    browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1280, "height": 860}, device_scale_factor=1.25)
    page.goto(f"{report.as_uri()}#actor=Nora+Lind")
    page.get_by_role("button", name="criticise Norvik", exact=True).click()
    page.mouse.move(0, 0)
    page.screenshot(path=Path(__file__).with_name("report.png"))
