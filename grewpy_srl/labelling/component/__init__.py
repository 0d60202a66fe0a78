"""A spaCy pipeline component: `nlp.add_pipe("grew_srl")`.

spaCy imports this module in every program that has grew-srl installed. So it only names the factory: nothing else is
imported or registered until the component is asked for.
"""

# Older releases of spaCy 3.8 cannot read a factory's annotations if they are strings.
from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc


@Language.factory("grew_srl", default_config={"options": {}, "lines": "auto", "date": None}, assigns=["doc.spans"])
def make_component(
    nlp: Language, name: str, options: dict[str, Any], lines: str, date: str | None
) -> Callable[[Doc], Doc]:
    """`options` are the keyword arguments of `Labeller`, and `lines` is that of `Parser`.

    `date` is that of each Doc that has none in `user_data["date"]`.
    """
    from grewpy_srl.labelling.component.pipe import Component
    from grewpy_srl.labelling.labeller import Labeller

    return Component(Labeller(**{"lines": lines} | options), nlp, name, date)
