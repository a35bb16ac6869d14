"""The manual's commands run as they stand, and its links lead somewhere. So do those of the first release."""

import json
import re
import shlex
import sys
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), ROOT / "tests/data/format1/examples.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_a_page_works(page, levinscope, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    prose = re.sub(r"(?ms)^````.*?^````|`[^`\n]+`", "", text)  # an example of Markdown links to nothing
    for link in re.findall(r"\]\((?!https:)([^)#]+)", prose):
        assert (page.parent / link).exists(), link
    for language, block in re.findall(r"(?ms)^```(sh|python)\n(.*?)^```", text):
        if language == "python":
            monkeypatch.setitem(sys.modules, "page", module := ModuleType("page"))
            exec(block, vars(module))
        for line in re.findall(r"(?m)^levinscope (.*)", block):
            command, _, out = line.partition(" > ")
            result = levinscope(*shlex.split(command, comments=True))
            if out:
                Path(out).write_text(json.dumps(result))
