"""Grew's recorded results for the configurations beyond UD, for empty cells, and for clustering keys."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(("checker", "cases"), [("grs-check", "new-cases"), ("count-check", "counts.jsonl")])
def test_grews_own_results(reference, checker, cases):
    program = Path(sys.executable).with_name("grew-srl")
    command = [sys.executable, reference / "bin" / checker, reference / "grs" / cases, "--command", program]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
