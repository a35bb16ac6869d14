import json

import pytest

from levinscope.app.cli.main import execute


@pytest.fixture
def levinscope(capsys):
    """Runs a command. Gives its JSON, its text, or with `fails` its message."""

    def call(*words, fails=False):
        try:
            code = execute([str(word) for word in words])
        except SystemExit as leaving:
            code = leaving.code
        out, err = capsys.readouterr()
        assert (code, out if fails else err) == (2 if fails else 0, "")
        return err if fails else json.loads(out) if "--json" in words else out

    return call
