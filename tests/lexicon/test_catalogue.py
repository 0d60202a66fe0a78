import io
import json
import os
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from support import run

from grewpy_srl import Error
from grewpy_srl.lexicon.catalogue import DataSet

FILES = {"index.xml": b"<index/>", "part/a.xml": os.urandom(50_000)}


def archive(files=FILES):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as tarred:
        for name, content in files.items():
            member = tarfile.TarInfo(name if name.startswith(".") else f"repo-123/data/{name}")
            member.size = len(content)
            tarred.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


BODIES = {
    "/good.tar.gz": archive(),
    "/changed.tar.gz": archive(FILES | {"part/a.xml": b"other"}),
    "/corrupt.tar.gz": archive()[:30_000],
    "/cut.tar.gz": archive(),
    "/escaping.tar.gz": archive(FILES | {"../../../outside": b"x"}),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = BODIES.get(self.path, b"")
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:1000] if self.path == "/cut.tar.gz" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def tiny(write, data_folder):
    for name, content in FILES.items():
        write(f"copy/inner/{name}", content)
    one = DataSet("tiny", "A test set", "", "none", "index.xml", ["*.xml", "part/*.xml"], "")
    return replace(one, sha256=one.checksum(Path("copy/inner")))


def installed(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.xml")}


def test_install_by_download(tiny, server, data_folder):
    assert tiny.location is None
    assert installed(replace(tiny, url=f"{server}/good.tar.gz").install()) == FILES
    assert tiny.require() == data_folder / "tiny"


def test_a_tarball_needs_no_extraction_filter(tiny, server, monkeypatch):
    """Python has none before 3.11.4."""
    monkeypatch.delattr(tarfile.TarFile, "extractall")
    monkeypatch.delattr(tarfile.TarFile, "extract")
    assert installed(tiny.install(f"{server}/good.tar.gz")) == FILES


def test_install_from_a_folder_or_a_zip(tiny):
    with zipfile.ZipFile("copy.zip", "w") as zipped:
        for name, content in FILES.items():
            zipped.writestr(f"top/{name}", content)
    assert installed(tiny.install("copy")) == installed(tiny.install("copy.zip")) == FILES


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("changed", "checksum"),
        ("corrupt", "damaged"),
        ("cut", "download failed"),
        ("absent", "404"),
        ("escaping", "damaged"),
    ],
)
def test_a_bad_download_leaves_nothing_and_spares_the_installed_copy(tiny, server, data_folder, name, cause):
    for left in ([], ["tiny"]):
        with pytest.raises(Error, match=cause):
            tiny.install(f"{server}/{name}.tar.gz")
        assert os.listdir(data_folder) == left
        assert installed(tiny.install("copy")) == FILES


def test_the_commands(data_folder, write):
    entries = {one["name"]: one for one in json.loads(run("data", "list", "--format", "json").stdout)}
    assert entries["semlink"]["installed"] is None
    assert all(
        len(one["sha256"]) == 64 and one["licence"] and one["url"].startswith("https://") for one in entries.values()
    )
    assert "not installed" in run("data", "list").stdout
    assert "did you mean `propbank`" in run("data", "install", "probank", status=1).stderr
    assert "checksum" in run("data", "install", "semlink", "--from", write("other.xml", "<x/>"), status=1).stderr


def test_the_catalogue_fits_the_real_data(reference, data_folder):
    names = "verbnet-3.2", "verbnet-3.4", "semlink", "semlink-2", "universal-propbank"
    run("data", "install", *names, "--from", reference / "data")
    assert sorted(os.listdir(data_folder)) == sorted(names)
