"""The real server, as a process, over its protocol."""

import json
import queue
import re
import subprocess
import sys
import threading

import pytest
from support import TOP, run, spawn

from grewpy_srl.workbench.editing.glossary import glossary

RULES = """\
% Verbs of going up.
words rising { soar, zoom }
package syntax {
  % Marks what is lent.
  rule lent {
    pattern { V [lemma=lend, upos=VERB]; V -[deep:subj]-> S; V -[obj]-> O; S [lemma<>@rising] }
    commands { O.Lent = Yes }
  }
  rule after { pattern { O [Lent]; V -[obj]-> O; V [Passive] } commands { O.Seen = Yes } }
  strat mine { Seq(lent, after) }
}
amend give-13.1 { members { zorp } frame { NP.Agent V NP.Theme } }
"""
SHARING = """\
labels taken { obj, iobj }
table clock from "clock.tsv"
% It has its own doer.
pattern has_doer(V) { V -[nsubj]-> * } or { V -[csubj]-> * }
rule kind {
  pattern { V -[@taken]-> O [lemma=clock.noun]; !has_doer(V) }
  case early { with { O << V } commands { O.Fronted = Yes } }
  else { commands { O.Fronted = No } }
}
strat main { Onf(kind) }
"""


class Editor:
    def __init__(self):
        self.process = spawn("lsp", stdin=subprocess.PIPE)
        self.messages, self.versions, self.diagnostics, self.count = queue.Queue(), {}, {}, 0
        threading.Thread(target=self.listen, daemon=True).start()
        self.capabilities = self.ask("initialize", processId=None, rootUri=None, capabilities={})["capabilities"]
        self.send("initialized")

    def listen(self):
        while header := b"".join(iter(lambda: self.process.stdout.readline().strip(), b"")):
            self.messages.put(json.loads(self.process.stdout.read(int(re.search(rb"Length: (\d+)", header)[1]))))

    def send(self, method, request=None, **params):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params or None} | (request or {})).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        message = self.messages.get(timeout=60)
        assert "error" not in message and message.get("method") != "window/showMessage", message
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]
        return message

    def ask(self, method, **params):
        self.count += 1
        self.send(method, {"id": self.count}, **params)
        while (message := self.receive()).get("id") != self.count:
            pass
        return message["result"]

    def type(self, uri, text):
        self.versions[uri] = version = self.versions.get(uri, 0) + 1
        document = {"uri": uri, "version": version}
        if version == 1:
            self.send("textDocument/didOpen", textDocument=document | {"languageId": "grs", "text": text})
        else:
            self.send("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def shown(self, uri, count=None):
        """Wait for the diagnostics of the latest text or, with `count`, until there are so many."""
        while True:
            last = self.diagnostics.get(uri)
            if last and (
                len(last["diagnostics"]) == count if count is not None else last["version"] == self.versions[uri]
            ):
                return last["diagnostics"]
            self.receive()

    def at(self, method, uri, text):
        """Ask at the place of ‸ in a text."""
        before = text[: text.index("‸")].split("\n")
        self.type(uri, text.replace("‸", ""))
        position = {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}
        return self.ask(f"textDocument/{method}", textDocument={"uri": uri}, position=position)

    def close_all(self):
        while self.versions:
            self.send("textDocument/didClose", textDocument={"uri": self.versions.popitem()[0]})


@pytest.fixture(scope="module")
def server():
    pytest.importorskip("pygls", reason="needs the extra `editor`")
    editor = Editor()
    try:
        yield editor
        editor.ask("shutdown")
        editor.send("exit")
        editor.process.stdin.close()
        assert editor.process.wait(60) == 0
        assert b"Traceback" not in editor.process.stderr.read()
    finally:
        editor.process.kill()


@pytest.fixture
def editor(server):
    yield server
    server.close_all()


@pytest.fixture
def uri(tmp_path):
    return (tmp_path / "my rules é.grs").as_uri()


def marked(text, where):
    start, end = where["range"]["start"], where["range"]["end"]
    assert start["line"] == end["line"]
    line = text.split("\n")[start["line"]].encode("utf-16-le")
    return line[2 * start["character"] : 2 * end["character"]].decode("utf-16-le")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_findings_follow_a_file_that_was_never_saved(editor, uri, ending):
    text = (
        RULES.replace("lemma=lend, upos", 'form<>"😀\u2028", upoz')
        .replace("O [Lent];", "O [Lent]")
        .replace("NP.Theme", "NP.Thme")
    )
    editor.type(uri, text.replace("\n", ending))
    found = editor.shown(uri)
    assert [marked(text, one) for one in found] == ["upoz", "V", "Thme"]
    assert found[0]["message"] == "unknown feature `upoz`\ndid you mean `upos`?"
    editor.type(uri, RULES)
    assert editor.shown(uri) == []


def test_a_document_with_no_file_is_checked_until_it_is_closed(editor):
    editor.type("untitled:Untitled-1", "rule r { pattern { X [")
    assert "the end of the file" in editor.shown("untitled:Untitled-1")[0]["message"]
    editor.close_all()
    assert editor.shown("untitled:Untitled-1", 0) == []


def test_samples_fail_and_pass_as_the_unsaved_rules_change(editor, tmp_path):
    rules, samples = tmp_path / "r.grs", tmp_path / "r.samples"
    rules.write_text(RULES)
    samples.write_text(text := "sample nsubj(Ann/NNP) lent/lend/VBD obj(it/PRP)\n  has it [Lent=Yes]\n")
    editor.type(rules.as_uri(), RULES.replace("O.Lent = Yes", "O.Lent = No"))
    (failure,) = editor.shown(samples.as_uri(), 1)
    assert marked(text, failure) == "it [Lent=Yes]" and "found it [Lent=No]" in failure["message"]
    assert "1 failure(s) in r.samples" in editor.shown(rules.as_uri(), 1)[0]["message"]
    editor.type(rules.as_uri(), RULES)
    assert editor.shown(samples.as_uri(), 0) == []
    editor.type(samples.as_uri(), text + "  lakcs it [Seen]")
    assert "did you mean `lacks`" in editor.shown(samples.as_uri(), 1)[0]["message"]


def test_an_edit_shows_in_the_files_that_depend_on_it(editor, tmp_path):
    main, part = tmp_path / "main.grs", tmp_path / "part.grs"
    main.write_text(text := 'include "part.grs"\nstrat main { first }')
    part.write_text(rule := "rule first { pattern { X [] } commands { del_node X } }")
    editor.type(main.as_uri(), text)
    assert editor.shown(main.as_uri()) == []
    editor.type(part.as_uri(), rule.replace("first", "second"))
    assert marked(text, editor.shown(main.as_uri(), 1)[0]) == "first"
    editor.send("textDocument/didClose", textDocument={"uri": part.as_uri()})
    del editor.versions[part.as_uri()]
    assert editor.shown(main.as_uri(), 0) == []
    part.write_text("")
    editor.send("workspace/didChangeWatchedFiles", changes=[{"uri": part.as_uri(), "type": 2}])
    assert marked(text, editor.shown(main.as_uri(), 1)[0]) == "first"


@pytest.mark.parametrize(
    ("name", "added"), [("syntax/passive.grs", "rule r { ? }"), ("verbnet/give-13.1.grs", "class z-1 { ? }")]
)
def test_a_built_in_file_is_checked_as_part_of_the_pipeline(editor, name, added):
    path = TOP / "rules" / name
    editor.type(path.as_uri(), text := path.read_text(encoding="utf-8") + added)
    assert [marked(text, one) for one in editor.shown(path.as_uri())] == ["?"]


@pytest.mark.parametrize(
    ("typed", "offered", "replaced"),
    [
        ("rule r { pattern { V -[deep:s‸", {"deep:subj", "nsubj", "role:Agent", "mod:time"}, "deep:s"),
        ("rule r { pattern { V -[obj|‸]-> O", {"iobj"}, ""),
        ("rule r { pattern { V [upos=VERB, !Pa‸", {"Passive", "lemma", "Lent"}, "Pa"),
        ("rule r { pattern { V [] } commands { V.‸", {"Verb"}, ""),
        ("rule r { pattern { V [upos=NOUN|‸", {"VERB"}, ""),
        ("rule r { pattern { V [lemma=@ri‸", {"rising"}, "ri"),
        ("rule r { pattern { V [VerbNet=‸", {'"give-13.1"'}, ""),
        ("strat s { Onf(le‸", {"lent", "mine", "Seq"}, "le"),
        ("rule r {\n pat‸", {"pattern", "commands"}, "pat"),
        ("amend give-1‸", {"give-13.1", "give-13.1-1"}, "give-1"),
        ("amend give-13.1 { frame { NP.Agent V {to} NP.Re‸", {"Recipient"}, "Re"),
        ("amend give-13.1 { roles { Agent, ‸", {"Asset"}, ""),
    ],
)
def test_completion_in_a_half_written_file(editor, uri, typed, offered, replaced):
    in_package = typed.startswith(("rule", "strat"))
    text = RULES.partition("\n}\n")[0] + "\n  " + typed if in_package else RULES + typed
    edits = [item["textEdit"] for item in editor.at("completion", uri, text)]
    assert offered <= {edit["newText"] for edit in edits}
    assert not any(edit["newText"].endswith(":") for edit in edits)
    assert marked(text, edits[0]) == replaced


def test_completion_in_an_empty_file_in_samples_and_not_in_comments(editor, uri):
    assert "give-13.1" in [item["label"] for item in editor.at("completion", uri, "amend ‸")]
    assert editor.at("completion", uri, RULES + "% amend ‸") == []
    for line, offered in (("leaves ‸", "lent"), ("roles lent: Agent=Ann ‸", "Theme"), ("has lent -[‸", "slot:obj")):
        items = editor.at("completion", uri.replace(".grs", ".samples"), f"sample lent/VBD\n  {line}")
        assert offered in [item["label"] for item in items]


def pointing(word):
    before, _, after = word.partition("‸")
    return RULES.replace(before + after, word, 1)


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("deep:s‸ubj", "the grammatical subject"),
        ("[o‸bj", "the direct object"),
        ("Pas‸sive", "its voice"),
        ("[Le‸nt", "Marks what is lent."),
        ("=le‸nd", "**give-13.1**"),
        ("zo‸rp", "**give-13.1** (100%): Agent, Theme, Recipient"),
        ("@ris‸ing", "soar, zoom"),
        ("give‸-13.1", "NP.Agent V NP.Theme"),
        ("(le‸nt", "O.Lent = Yes"),
    ],
)
def test_hover(editor, uri, word, said):
    assert said in editor.at("hover", uri, pointing(word))["contents"]["value"]


@pytest.mark.parametrize(
    ("word", "file", "heading"),
    [
        ("(le‸nt", ".grs", "rule lent"),
        ("[Le‸nt", ".grs", "rule lent"),
        ("@ris‸ing", ".grs", "words rising"),
        ("give‸-13.1", "give-13.1.grs", "class give-13.1"),
    ],
)
def test_definition(editor, uri, word, file, heading):
    (place,) = editor.at("definition", uri, pointing(word))
    text = RULES if place["uri"] == uri else (TOP / "rules/verbnet" / file).read_text(encoding="utf-8")
    assert place["uri"].endswith(file) and marked(text, place).startswith(heading)


def test_the_outline_keeps_a_broken_rule(editor, uri):
    editor.type(uri, RULES.replace("V -[obj]-> O; S", "V -["))
    symbols = editor.ask("textDocument/documentSymbol", textDocument={"uri": uri})
    assert [one["name"] for one in symbols] == ["rising", "syntax", "give-13.1"]
    assert [(one["detail"], one["name"]) for one in symbols[1]["children"]] == [
        ("rule", "lent"),
        ("rule", "after"),
        ("strat", "mine"),
    ]


@pytest.mark.parametrize(
    ("word", "offered", "said", "heading"),
    [
        ("!has_‸doer", {"has_doer"}, "It has its own doer.", "pattern has_doer(V)"),
        ("@ta‸ken", {"taken"}, "iobj, obj", "labels taken"),
        ("=clo‸ck.", {"clock"}, "1 row(s) of noun, unit", "table clock"),
        ("(ki‸nd", {"kind", "kind.early"}, "case early", "rule kind"),
        ("clock.no‸un", {"noun", "unit"}, None, None),
        ("{ ob‸j,", {"obj", "nsubj"}, "the direct object", None),
        ("  ca‸se", {"case", "else"}, None, None),
        ("{ V -[cs‸ubj", {"csubj"}, "a subject that is a clause", None),
    ],
)
def test_what_rules_share(editor, uri, tmp_path, word, offered, said, heading):
    (tmp_path / "clock.tsv").write_text("noun\tunit\nhour\tyes\n")
    text = SHARING.replace(word.replace("‸", ""), word, 1)
    assert offered <= {item["label"] for item in editor.at("completion", uri, text)}
    assert not said or said in editor.at("hover", uri, text)["contents"]["value"]
    assert not heading or marked(SHARING, editor.at("definition", uri, text)[0]).startswith(heading)


def test_the_outline_has_what_rules_share_and_their_cases(editor, uri):
    editor.type(uri, SHARING.replace("{ obj,", "{ obj"))
    symbols = editor.ask("textDocument/documentSymbol", textDocument={"uri": uri})
    assert [one["detail"] for one in symbols] == ["labels", "table", "pattern", "rule", "strat"]
    assert [one["name"] for one in symbols[3]["children"]] == ["early", "else"]


CHANGING = """\
amend rule control.subject { without { V [lemma=promise] } }
remove rule syntax.control.rank.alone
words subject_control { swear }
package syntax { strat mine { Onf(control.subject) } }
"""


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("amend rule ‸", {"syntax.control.object", "syntax.control.rank", "syntax.control.rank.predicative"}),
        ("replace rule syntax.con‸", {"syntax.control.object"}),
        ("remove package ‸", {"syntax.control"}),
        ("remove ‸", {"rule", "class"}),
        ("amend ‸", {"rule"}),
        ("amend rule control.object { wi‸", {"without", "commands", "case"}),
        ("amend rule control.object { without { V -[‸", {"deep:subj"}),
    ],
)
def test_completion_of_changes(editor, uri, typed, offered):
    assert offered <= {item["label"] for item in editor.at("completion", uri, CHANGING + typed)}


@pytest.mark.parametrize(
    ("word", "said", "lines"),
    [
        ("rule control.sub‸ject", "syntax.control.subject is amended at", [0]),
        ("(control.sub‸ject", "X -[deep:subj]-> S", [0]),
        ("rank.al‸one", "syntax.control.rank.alone is removed at", [1]),
        ("subject_con‸trol", "Declared in", [2]),
    ],
)
def test_a_change_leads_to_the_rule_and_back(editor, uri, word, said, lines):
    text = CHANGING.replace(word.replace("‸", ""), word, 1)
    assert said in editor.at("hover", uri, text)["contents"]["value"]
    first, *others = editor.at("definition", uri, text)
    assert first["uri"].endswith("rules/syntax/control.grs")
    assert [(one["uri"], one["range"]["start"]["line"]) for one in others] == [(uri, line) for line in lines]


def test_changes_are_checked_and_additions_noted(editor, uri):
    editor.type(uri, text := CHANGING.replace("rank.alone", "rank.alon"))
    error, note = editor.shown(uri)
    assert (marked(text, error), error["severity"]) == ("syntax.control.rank.alon", 1)
    assert (marked(text, note), note["severity"]) == ("subject_control", 3)
    assert "changes syntax.control.subject" in note["message"]


def test_highlighting_counts_in_the_editors_units_and_keeps_to_lines(editor, uri):
    text = '% 😀\nreplace rule a.b { pattern { X [form="😀"] -[obj]-> Y } commands { } }\n#BEGIN t\nx\n#END'
    editor.type(uri, text)
    data = editor.ask("textDocument/semanticTokens/full", textDocument={"uri": uri})["data"]
    legend, line, column, found = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"], 0, 0, {}
    for down, right, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right + column * (not down)
        ends = ({"line": line, "character": one} for one in (column, column + length))
        found.setdefault(legend[kind], []).append(
            marked(text, {"range": dict(zip(("start", "end"), ends, strict=True))})
        )
    assert found == {
        "comment": ["% 😀"],
        "keyword": ["replace", "rule", "pattern", "commands"],
        "function": ["a.b"],
        "string": ['"😀"', "#BEGIN t", "x", "#END"],
        "type": ["obj"],
    }


def test_the_glossary_has_the_names_of_the_tree_and_of_the_stages():
    assert {"deep:subj", "slot:obj2", "Marker", "EventStatus", "status:cue", "nsubj", "lemma"} <= glossary().keys()


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert '".[editor]"' in run("lsp", status=1).stderr
