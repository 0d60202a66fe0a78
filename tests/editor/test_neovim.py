"""Real Neovim, set up as the manual says."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import TOP

# Prints the highlight group that each word of the file has, once the server has answered.
PROBE = """
local function groups()
  local found = vim.empty_dict()
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    for column, word in line:gmatch("()([%w_]+)") do
      local token = vim.inspect_pos(0, row - 1, column - 1).semantic_tokens[1]
      if token then found[word] = token.opts.hl_group_link end
    end
  end
  return found
end
vim.wait(60000, function() vim.cmd.redraw() return next(groups()) end, 100)
io.write(vim.json.encode(groups()))
vim.cmd.quitall()
"""


@pytest.mark.parametrize(
    ("name", "text", "groups"),
    [
        (
            "a.grs",
            '% note\namend rule subject { without { V [form="é"] -[obj]-> O } }',
            {"note": "Comment", "amend": "Statement", "subject": "Function", "without": "Statement", "obj": "Type"},
        ),
        ("a.samples", "sample nsubj(Ann/NNP) left\n  has left -[obj]-> *", {"has": "Statement", "nsubj": "Type"}),
    ],
)
def test_a_file_is_highlighted(write, tmp_path, name, text, groups):
    pytest.importorskip("pygls", reason="needs the extra `editor`")
    if not (nvim := shutil.which("nvim")):
        pytest.skip("needs Neovim on PATH")
    if subprocess.run([nvim, "--clean", "-es", "+if !has('nvim-0.11') | cquit | endif", "+quit"]).returncode:
        pytest.skip("needs Neovim 0.11 or later")
    write("init.lua", "\n".join(re.findall(r"^    (vim\..*)", (TOP / "docs/editors.md").read_text("utf-8"), re.M)))
    write("probe.lua", PROBE)
    folders = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    environment = os.environ | folders | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [nvim, "--headless", "-u", "init.lua", write(name, text), "+luafile probe.lua"]
    result = subprocess.run(command, env=environment, capture_output=True, check=True, timeout=90)
    assert groups.items() <= json.loads(result.stdout).items()
