"""Self-contained pages, from the files in `page/`."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

_ASSETS = Path(__file__).with_name("page")


def filled_page(name: str, data: object, scripts: Sequence[str]) -> str:
    """Return a page with its style, its data, and its scripts."""
    files = f"{name}.html", f"{name}.css", *(f"{script}.js" for script in scripts)
    page, style, *code = ((_ASSETS / file).read_text(encoding="utf-8") for file in files)
    # With no `<` in it, the data cannot end its element; the script only ever shows it as text.
    payload = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return page.replace("/* style */", style).replace("/* script */", "\n".join(code)).replace("/* data */", payload)
