"""Read an XML file of a data set."""

from __future__ import annotations

from pathlib import Path
from xml.etree import ElementTree

from grewpy_srl.errors import DataError
from grewpy_srl.ledger import protect


def read_xml(path: Path) -> ElementTree.Element:
    protect(path)
    try:
        return ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        raise DataError(f"the XML is not well-formed: {error}", str(path), error.position[0]) from None
    except (OSError, LookupError, ValueError) as error:
        raise DataError(f"cannot read the file: {getattr(error, 'strerror', error)}", str(path)) from None
