"""The optional data sets: where each comes from, and installing it from there or from a local copy."""

from __future__ import annotations

import hashlib
import lzma
import os
import shutil
import tarfile
import tempfile
import tomllib
import zipfile
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.errors import DataError, did_you_mean
from grewpy_srl.resources import CORPORA

MAX_UNPACKED = 4_000_000_000


@dataclass(frozen=True)
class DataSet:
    name: str
    description: str
    url: str
    licence: str
    marker: str
    """A file that shows which folder of a download or a copy is the data set."""
    files: list[str]
    sha256: str
    """Of the files, since GitHub's archives are not stable: see `checksum`."""
    nltk: str = ""
    """Its name in NLTK's data, where it is also looked for."""

    @property
    def folder(self) -> Path:
        return data_folder() / self.name

    @property
    def location(self) -> Path | None:
        if self.folder.is_dir():
            return self.folder
        return nltk_folder(self.nltk) if self.nltk else None

    def to_dict(self) -> dict[str, str | None]:
        about = {name: getattr(self, name) for name in ("name", "description", "url", "licence", "sha256")}
        return about | {"installed": str(location) if (location := self.location) else None}

    def require(self) -> Path:
        if (location := self.location) is None:
            hint = f"run `grew-srl data install {self.name}`; without a network, add `--from PATH` to a copy"
            raise DataError(f"the data set {self.name} is not installed", hint=hint)
        return location

    def contents(self, folder: Path) -> list[str]:
        found = {path.relative_to(folder).as_posix() for pattern in self.files for path in folder.glob(pattern)}
        return sorted(found)

    def checksum(self, folder: Path) -> str:
        """Hash the list of the files' hashes and names, as `sha256sum` prints it."""
        lines = (f"{hashlib.sha256((folder / n).read_bytes()).hexdigest()}  {n}\n" for n in self.contents(folder))
        return hashlib.sha256("".join(lines).encode()).hexdigest()

    def install(self, source: PathLike | None = None) -> Path:
        """Download the data set, or take it from a folder, a file, an archive or another URL. Nothing is left
        behind unless the checksum is right."""
        origin = os.fspath(source or self.url)
        data_folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".installing-", dir=data_folder()) as name:
            scratch = Path(name)
            path = _download(origin, scratch / "download") if "://" in origin else Path(origin)
            if not path.exists():
                raise DataError("no such file or folder", origin)
            top = path if path.is_dir() else _unpack(path, scratch / "unpacked", self.marker)
            found = sorted((marker.parent for marker in top.rglob(self.marker)), key=lambda one: len(one.parts))
            folder = next((one for one in found if self.checksum(one) == self.sha256), None)
            if folder is None:
                cause = (
                    "the files do not have the checksum of" if found else f"there is no {self.marker}, so this is not"
                )
                raise DataError(
                    f"{cause} {self.name}", origin, hint=f"nothing was installed; the original is {self.url}"
                )
            for file in self.contents(folder):
                (scratch / "new" / file).parent.mkdir(0o755, parents=True, exist_ok=True)
                shutil.copyfile(folder / file, scratch / "new" / file)
                (scratch / "new" / file).chmod(0o644)  # NLTK refuses files that others can write to
            (scratch / "new").chmod(0o755)
            if self.folder.exists():
                self.folder.rename(scratch / "old")
            return (scratch / "new").rename(self.folder)


@cache
def catalogue() -> dict[str, DataSet]:
    entries = tomllib.loads((CORPORA / "catalogue.toml").read_text(encoding="utf-8"))
    return {name: DataSet(name, **entry) for name, entry in entries.items()}


def data_set(name: str) -> DataSet:
    if name not in catalogue():
        raise DataError(
            f"there is no data set `{name}`", hint=did_you_mean(name, catalogue()) or "see `grew-srl data list`"
        )
    return catalogue()[name]


def data_folder() -> Path:
    return Path(os.environ.get("GREW_SRL_DATA") or platformdirs.user_data_dir("grew-srl"))


def locate(name_or_path: PathLike) -> Path:
    """Return a path as it is, or the folder of the data set with that name."""
    name = os.fspath(name_or_path)
    return catalogue()[name].require() if name in catalogue() and not os.path.exists(name) else Path(name)


def nltk_folder(name: str) -> Path | None:
    import nltk.data

    folders = (Path(top, "corpora", name) for top in nltk.data.path)
    return next((folder for folder in folders if folder.is_dir()), None)


def _download(url: str, folder: Path) -> Path:
    import pooch

    pooch.get_logger().setLevel("WARNING")
    name = Path(urlsplit(url).path).name or "download"
    try:
        downloader = pooch.HTTPDownloader(timeout=60)
        return Path(pooch.retrieve(url, None, name, folder, downloader=downloader))
    except (OSError, ValueError) as error:  # requests' errors are OSErrors
        hint = "nothing was installed; try again, or fetch it elsewhere and add --from PATH"
        raise DataError(f"the download failed: {error}", url, hint=hint) from None


def _unpack(path: Path, folder: Path, marker: str) -> Path:
    folder.mkdir()
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as zipped:
                _check_size(sum(member.file_size for member in zipped.infolist()), path)
                zipped.extractall(folder)
        elif tarfile.is_tarfile(path):
            with tarfile.open(path) as tarred:
                members = [member for member in tarred if member.isfile()]
                _check_size(sum(member.size for member in members), path)
                for member in members:
                    _extract(tarred, member, folder)
        else:
            shutil.copyfile(path, folder / marker)
    except (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise DataError(f"the archive is damaged: {error}", path.name, hint="nothing was installed") from None
    return folder


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo, folder: Path) -> None:
    """Copy out a file's content alone. `extractall` can be told to be as careful only from Python 3.11.4 on."""
    target, content = (folder / member.name).resolve(), archive.extractfile(member)
    if content is None or not target.is_relative_to(folder.resolve()):
        raise tarfile.TarError(f"{member.name} lies outside it")
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as copy:
        shutil.copyfileobj(content, copy)


def _check_size(size: int, path: Path) -> None:
    if size > MAX_UNPACKED:
        raise DataError(f"the archive unpacks to more than {MAX_UNPACKED:,} bytes", path.name)
