"""Self-contained pages, from the files in `page/`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

_ASSETS = Path(__file__).with_name("page")


def filled_page(name: str, data: object, scripts: Sequence[str], styles: Sequence[str] = ()) -> str:
    """Return a page with its data and its scripts. Its own style follows the shared `styles`."""
    page, style, code = _joined([name], "html"), _joined([*styles, name], "css"), _joined(scripts, "js")
    page = page.replace("<!-- head -->\n", _joined(["head"], "html"))
    # With no `<` in it, the data cannot end its element; the script only ever shows it as text.
    payload = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return page.replace("/* style */", style).replace("/* script */", code).replace("/* data */", payload)


def _joined(names: Sequence[str], ending: str) -> str:
    return "\n".join((_ASSETS / f"{name}.{ending}").read_text(encoding="utf-8") for name in names)
