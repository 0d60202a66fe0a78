"""The extension for VS Code, in Node.js with stand-ins for the editor's modules."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import TOP

HOST = """
const [, path, setting] = process.argv;
const workspace = { getConfiguration: () => ({ get: () => JSON.parse(setting) }), createFileSystemWatcher() {} };
class LanguageClient { constructor(id, name, server) { console.log(JSON.stringify(server)); } start() {} }
const modules = { vscode: { workspace }, "vscode-languageclient/node": { LanguageClient } };
const Module = require("module"), load = Module._load;
Module._load = (name, ...rest) => modules[name] || load(name, ...rest);
require(path).activate();
"""


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize(
    ("setting", "started"),
    [
        ("/my tools/grew-srl", ["/my tools/grew-srl", "lsp"]),
        ("~/bin/grew-srl", [f"{Path.home()}/bin/grew-srl", "lsp"]),
        (["/bin/grew-srl"], ["/bin/grew-srl", "lsp"]),
        ("", ["grew-srl", "lsp"]),
        (["grew-srl", "lsp", "--config", "sud"], ["grew-srl", "lsp", "--config", "sud"]),
    ],
)
def test_the_setting_is_a_path_or_a_command_line(setting, started):
    command = ["node", "-e", HOST, TOP / "editors/vscode/extension.js", json.dumps(setting)]
    server = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [server["command"], *server["args"]] == started


@pytest.mark.parametrize("keyword", ["amend rule", "replace rule", "remove rule", "remove package", "amend"])
def test_the_grammar_has_the_keywords_of_changes(keyword):
    patterns = json.loads((TOP / "editors/vscode/grs.tmLanguage.json").read_text(encoding="utf-8"))["patterns"]
    first = next(filter(None, (re.match(one["match"], f"{keyword} a.b {{") for one in patterns if "match" in one)))
    assert first.groups() == (keyword, "a.b")
