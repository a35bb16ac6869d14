"""The learnt costs of operators, and the command that learns them."""

import json
import runpy
from collections import Counter
from pathlib import Path

from levinscope.engine.searches.propose.bank import prior

SCRIPT = Path(__file__).parents[2] / "packaging" / "learn_prior.py"


def test_the_file_holds_a_credit_and_costs_of_known_symbols_alone():
    stored = json.loads(prior.FILE.read_text(encoding="utf-8"))
    assert set(stored) == {"credit", "answers", "costs"}
    assert "CC BY-SA 4.0" in stored["credit"]
    assert set(stored["costs"]) <= set(prior.GUESSED)


def test_a_symbol_that_is_used_more_costs_less():
    before, after = prior.prior_from(Counter()), prior.prior_from(Counter({"gcd({}, {})": 200}))
    assert after["gcd({}, {})"] < before["gcd({}, {})"]
    assert after["({} + {})"] > before["({} + {})"]


def test_the_command_learns_from_right_answers_only(tmp_path, monkeypatch):
    powers = [n**n for n in range(1, 13)]
    sequences = [powers, [*powers[:-1], 0], list(range(0, 40, 2))]
    (tmp_path / "some.jsonl").write_text("".join(json.dumps({"terms": terms}) + "\n" for terms in sequences))
    monkeypatch.setattr(prior, "FILE", tmp_path / "prior.json")
    monkeypatch.setattr("sys.argv", [str(SCRIPT), str(tmp_path / "some.jsonl")])
    runpy.run_path(str(SCRIPT), run_name="__main__")
    assert json.loads((tmp_path / "prior.json").read_text())["answers"] == 1
