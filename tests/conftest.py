import gc
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import REFERENCE

from grewpy_srl import Labeller

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    """No test sees the user's caches or installed data."""
    scratch = tempfile.TemporaryDirectory()
    config.add_cleanup(scratch.cleanup)
    os.environ.update(GREW_SRL_CACHE=f"{scratch.name}/cache", GREW_SRL_DATA=f"{scratch.name}/data", COLUMNS="80")
    os.environ.update(NLTK_DATA=f"{scratch.name}/nltk")
    os.environ.pop("NO_COLOR", None)
    gc.set_threshold(100_000, 50, 100)  # as the program does; with the default, loading rules takes twice as long


def pytest_sessionfinish():
    gc.freeze()  # or pytest's last collections take so long that xdist interrupts its workers


@pytest.fixture(scope="session")
def labeller():
    return Labeller()


@pytest.fixture(scope="session")
def reference():
    if not (REFERENCE / "bin" / "score").exists():
        pytest.skip("needs the reference data: see docs/development.md")
    return REFERENCE


@pytest.fixture(scope="session")
def spacy_model():
    spacy = pytest.importorskip("spacy", reason="needs the extra `text`")
    if not spacy.util.is_package("en_core_web_sm"):
        pytest.skip("needs spaCy's en_core_web_sm")
    return "en_core_web_sm"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Work in an empty folder; `write(name, text)` makes a file there."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GREW_SRL_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="module")
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which(os.environ.get("CHROMIUM", "chromium"))):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page, faults = browser.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
        yield page
        browser.close()
    assert faults == []
