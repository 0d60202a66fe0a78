"""FrameNet's annotation, read through NLTK on all cores and cached."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from grewpy_srl.cache import cached
from grewpy_srl.corpus.guard import protect_folder
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.errors import DataError
from grewpy_srl.evaluation.parallel import OnProgress, parallel_map
from grewpy_srl.lexicon.catalogue import data_set, locate

T = TypeVar("T")
Offsets = tuple[int, int]  # of characters, the end excluded


class Element(NamedTuple):
    name: str
    core: bool
    offsets: Offsets
    function: str | None


class Annotation(NamedTuple):
    """One use of a verb."""

    verb: str
    frame: str
    target: tuple[Offsets, ...]
    tag: str
    elements: tuple[Element, ...]


class AnnotatedSentence(NamedTuple):
    document: str
    sent_id: str
    text: str
    annotations: tuple[Annotation, ...]


@dataclass
class FrameNet:
    folder: Path
    jobs: int | None = None
    on_progress: OnProgress | None = None

    @classmethod
    def find(
        cls, path: PathLike | None = None, jobs: int | None = None, on_progress: OnProgress | None = None
    ) -> FrameNet:
        """Use the folder given; else FrameNet 1.5, or failing that 1.7, as installed or in NLTK's data."""
        old, new = data_set("framenet-1.5"), data_set("framenet-1.7")
        folder = locate(path) if path else old.location or new.location or old.require()
        if not (folder / "frameIndex.xml").is_file():
            raise DataError("this is not FrameNet", str(folder), hint="name the folder that holds frameIndex.xml")
        return cls(folder.resolve(), jobs, on_progress)

    def full_text(self) -> list[AnnotatedSentence]:
        def read() -> list[AnnotatedSentence]:
            documents = sorted(_ask(self.folder, lambda reader: [(d.filename, d.ID) for d in reader.docs_metadata()]))
            return self._map("Reading documents", _read_document, documents, 10)

        return self._cached("fulltext", "", read)

    def exemplars(self, frames: Sequence[str] = ()) -> list[Annotation]:
        """Return the sentences in the lexical-unit files of the verbs of these frames, or of all."""

        def read() -> list[Annotation]:
            names = frames or sorted(self.frame_names())
            return self._map("Reading lexical units", _read_frame, names, 20)

        return self._cached("lu", ",".join(frames), read)

    def frame_names(self) -> list[str]:
        return _ask(self.folder, lambda reader: list(reader.frame_ids_and_names().values()))

    def _map(self, title: str, read: Callable[[Any, Any], list[T]], parts: Sequence[Any], size: int) -> list[T]:
        """NLTK keeps all that it has read, so each group of parts gets a reader of its own."""
        tasks = [(self.folder, partial(_each, read, parts[at : at + size])) for at in range(0, len(parts), size)]
        return [item for items in parallel_map(title, _ask, tasks, self.jobs, self.on_progress) for item in items]

    def _cached(self, part: str, selection: str, read: Callable[[], T]) -> T:
        protect_folder(self.folder, "*.xml")
        files = sorted(
            [*self.folder.glob("*.xml"), *self.folder.glob("frame/*.xml"), *self.folder.glob(f"{part}/*.xml")]
        )
        stamps = "\n".join(f"{file.name} {(status := file.stat()).st_size} {status.st_mtime_ns}" for file in files)
        code = Path(__file__).read_text(encoding="utf-8")
        return cached(f"framenet {self.folder} {part} {bool(selection)}", selection + code + stamps, read)


def _reader(folder: Path) -> Any:
    import nltk.data
    from nltk.corpus.reader.framenet import AttrDict, FramenetCorpusReader, FramenetError

    class Reader(FramenetCorpusReader):  # type: ignore[misc]
        def lu(self, *arguments: Any, **options: Any) -> Any:
            # Two annotations in FrameNet 1.5 name a frame that it lacks, and NLTK would give up their document.
            try:
                return super().lu(*arguments, **options)
            except FramenetError:
                return AttrDict(frame=None)

        def _handle_lulayer_elt(self, element: Any) -> Any:
            # It also has a few labels twice, and NLTK would give up their lexical unit.
            layer = super()._handle_lulayer_elt(element)
            layer["label"] = list({(one.get("start"), one.get("end"), one.name): one for one in layer.label}.values())
            return layer

    # NLTK reads only below the folders on its data path, and the user has named this one.
    if str(folder) not in nltk.data.path:
        nltk.data.path.append(str(folder))
    return Reader(str(folder), [])


def _ask(folder: Path, question: Callable[[Any], T]) -> T:
    from nltk.corpus.reader.framenet import FramenetError

    try:
        with warnings.catch_warnings(action="ignore"):
            return question(_reader(folder))
    except (PermissionError, UnboundLocalError) as error:  # NLTK's clean-up can fail after its own refusal.
        cause = error.__context__ if isinstance(error, UnboundLocalError) else error
        hint = f"make a checked copy of your own: grew-srl data install framenet-1.5 --from {folder} (or framenet-1.7)"
        raise DataError(f"NLTK will not read these files: {cause}", str(folder), hint=hint) from None
    except (OSError, FramenetError, SyntaxError, ValueError, AssertionError) as error:
        raise DataError(f"NLTK cannot read this FrameNet: {error}", str(folder), hint="install it again") from None


def _each(read: Callable[[Any, Any], list[T]], parts: Sequence[Any], reader: Any) -> list[T]:
    return [item for part in parts for item in read(reader, part)]


def _read_document(reader: Any, document: tuple[str, int]) -> list[AnnotatedSentence]:
    name, sentences = document[0].removesuffix(".xml"), []
    for sentence in reader.doc(document[1]).sentence:
        verbs = (one for one in sentence.annotationSet if one.get("luName", "").endswith(".v") and one.frame)
        annotations = filter(None, (_annotation(reader, one, one.luName, one.frameName, sentence) for one in verbs))
        sentences.append(AnnotatedSentence(name, str(sentence.ID), sentence.text, tuple(annotations)))
    return sentences


def _read_frame(reader: Any, frame: str) -> list[Annotation]:
    found = (
        _annotation(reader, sentence.get("frameAnnotation", {}), name, frame, sentence)
        for name, unit in reader.frame(frame).lexUnit.items()
        if name.endswith(".v") and Path(reader.root.path, "lu", f"lu{unit.ID}.xml").exists()
        for sentence in unit.exemplars
    )
    return [annotation for annotation in found if annotation]


def _annotation(reader: Any, layers: Any, unit: str, frame: str, sentence: Any) -> Annotation | None:
    target = sorted(layers.get("Target", ()))
    if not target or layers.get("status") == "UNANN":
        return None
    kinds = {name: element.coreType for name, element in reader.frame(frame).FE.items()}
    functions = {(start, end): name for start, end, name in layers.get("GF", ())}
    elements = tuple(
        Element(name, kinds.get(name, "").startswith("Core"), (start, end), functions.get((start, end)))
        for start, end, name in layers.get("FE", [()])[0]
    )
    tag = next((name for start, _, name in sentence.get("POS", ()) if start == target[0][0]), "")
    return Annotation(unit.removesuffix(".v"), frame, tuple(target), tag.upper(), elements)
