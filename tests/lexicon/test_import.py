import json
import os
from pathlib import Path

import pytest
from support import GIVE, TOP, run, tree

from grewpy_srl import Labeller
from grewpy_srl.lexicon.catalogue import nltk_folder

# A class of our own invention, with the traps of VerbNet's XML.
CLASS = """<VNCLASS ID="zorp-13.1">
<MEMBERS><MEMBER name="zorp_back" wn=""/><MEMBER name="k.o." wn="?k.o.%2:35:00"/></MEMBERS>
<THEMROLES>
  <THEMROLE type="Agent"><SELRESTRS logic="or"><SELRESTR Value="+" type="animate"/>
    <SELRESTRS><SELRESTR Value="+" type="location"/><SELRESTR Value="-" type="region"/></SELRESTRS></SELRESTRS></THEMROLE>
  <THEMROLE type="Theme"/><THEMROLE type="Initial_State"/>
</THEMROLES>
<FRAMES>
  <FRAME><EXAMPLES><EXAMPLE>An example sentence.</EXAMPLE></EXAMPLES>
    <SYNTAX><NP value="Agent"/><VERB/><NP value="?Theme"><SYNRESTRS><SYNRESTR Value="+" type="that_comp"/></SYNRESTRS></NP></SYNTAX>
    <SEMANTICS><PRED value="free" bool="!"><ARGS><ARG value="start(E)"/><ARG value="Theme"/></ARGS></PRED></SEMANTICS></FRAME>
  <FRAME><SYNTAX><NP value="Agent"/><VERB/><PREP value="?from | as if"/><NP value="Intial_State"/></SYNTAX></FRAME>
  <FRAME><SYNTAX><NP value="Agent"/><LEX value="'s"/><NP value="Theme"/><VERB/></SYNTAX></FRAME>
</FRAMES>
<SUBCLASSES><VNSUBCLASS ID="zorp-13.1-1"><MEMBERS><MEMBER name="give" wn="give%2:40:00"/></MEMBERS>
  <THEMROLES><THEMROLE type="Goal"/></THEMROLES>
  <FRAMES><FRAME><SYNTAX><NP value="Agent"/><VERB/><NP value="Theme"/>
    <PREP><SELRESTRS><SELRESTR Value="+" type="path"/><SELRESTR Value="-" type="src"/></SELRESTRS></PREP><NP value="Goal"/>
  </SYNTAX></FRAME></FRAMES></VNSUBCLASS></SUBCLASSES>
</VNCLASS>"""

RULES = """class zorp-13.1 {
  members { "zorp back", "k.o." ("k.o.%2:35:00") }
  roles { Agent [+animate | (+location & -region)], Theme, Initial_State }
  frame { NP.Agent V NP.Theme<+that_comp> } means {
    !free(start(E), Theme)
  }
  frame { NP.Agent V {?from as_if} NP.Initial_State }
  class zorp-13.1-1 {
    members { give ("give%2:40:00") }
    roles { Goal }
    frame { NP.Agent V NP.Theme {+path -src} NP.Goal }
  }
}
"""


def test_import_writes_readable_rules_and_reports_what_it_cannot_express(write):
    write("xml/zorp.xml", CLASS)
    notes = run("lexicon", "import", "xml", "-o", "out").stderr
    assert Path("out/zorp-13.1.grs").read_text().partition("\n")[2] == RULES
    assert "University of Colorado" in Path("out/LICENSE").read_text()
    assert "frame 2: read the undeclared role `Intial_State` as `Initial_State`" in notes
    assert "frame 3: left out" in notes
    assert "--force" in run("lexicon", "import", "xml", "-o", "out", status=1).stderr


@pytest.mark.parametrize("folder", ["xml", "out"])
def test_another_verbnet_is_used_as_xml_or_as_rules(write, folder):
    write("xml/zorp.xml", CLASS)
    run("lexicon", "import", "xml", "-o", "out")
    result = run("apply", write("a.conllu", tree(GIVE)), "--verbnet", folder)
    assert "VerbNet=zorp-13.1-1" in result.stdout
    assert "Roles=2:Goal" in result.stdout
    assert "correction(s) to classes that this VerbNet lacks" in result.stderr
    entry = json.loads(run("lexicon", "show", "give", "--verbnet", folder, "--format", "json").stdout)
    assert len(entry["classes"][0]["frames"]) == 3


def test_broken_xml_is_named(write):
    write("xml/zorp.xml", CLASS[:-3])
    assert f"xml{os.sep}zorp.xml:20: the XML is not well-formed" in run("lexicon", "import", "xml", status=1).stderr


def test_the_index_finds_every_member_of_the_shipped_lexicon():
    lexicon = Labeller().lexicon
    classes = [lexicon.get(name) for name in lexicon.class_names]
    members = [(one, lemma) for one in classes for lemma in one.members]
    assert len(members) > 6500
    assert all(one in [entry.verb_class for entry in lexicon.entries(lemma)] for one, lemma in members)


def test_the_wordnet_tables():
    tables = Labeller().pipeline.wordnet
    assert tables.count("give%2:40:00") > tables.count("hock%2:40:00")
    assert "animate" in tables.nouns["dog"].split()
    assert "animate" not in tables.nouns["hammer"].split()
    assert "pilfer%2:40:00" in tables.neighbours("purloin")


def test_the_shipped_lexicon_is_what_the_importer_makes(write):
    if not (folder := nltk_folder("verbnet3")):
        pytest.skip("needs NLTK's verbnet3")
    run("lexicon", "import", folder, "-o", "out")
    assert {p.name: p.read_text() for p in Path("out").iterdir()} == {
        p.name: p.read_text() for p in (TOP / "rules/verbnet").iterdir()
    }
