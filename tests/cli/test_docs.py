"""The manual's commands run as they stand, and its links lead somewhere."""

import json
import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_works(page, levinscope, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    for language, block in re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", text):
        if language == "python":
            exec(block, {})
        for line in re.findall(r"(?m)^levinscope (.*)", block):
            command, _, out = line.partition(" > ")
            result = levinscope(*shlex.split(command, comments=True))
            if out:
                Path(out).write_text(json.dumps(result))
