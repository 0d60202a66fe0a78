"""Draw the README's picture of a trace."""

import re
from pathlib import Path

from rich.text import Text

from grewpy_srl import Corpus, Labeller
from grewpy_srl.render.terminal import Screen
from grewpy_srl.render.trace import trace_view
from grewpy_srl.resources import CORPORA
from grewpy_srl.workbench.trace import Tracer

LINES = 34

(trace,) = Tracer(Labeller()).trace(next(iter(Corpus(CORPORA / "sample.conllu"))))
console = Screen(colour=True, width=80).console(record=True)
for line in Screen(colour=True, width=80).show(trace_view(trace)).splitlines()[:LINES]:
    console.print(Text.from_ansi(line))
title = f"grew-srl trace corpora/sample.conllu --sentence passive | head -n {LINES}"
picture = console.export_svg(title=title, unique_id="trace")
# Without its web fonts the picture loads nothing from elsewhere.
Path(__file__).with_name("trace.svg").write_text(re.sub(r"@font-face \{.*?\}\s*", "", picture, flags=re.S), "utf-8")
