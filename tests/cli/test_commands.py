import json

import pytest
from samples import DATA, rows


def test_run(levinscope):
    result = levinscope("run", "[7, 1, 8, −1, 1, −1, 2, 2]", "--weight-count", 3, "--json")
    expected = {"status": "weight_index", "steps": 12, "ip": 4, "work": [4], "weights": [1, 2, 3], "work_tape": 1000}
    assert expected.items() <= result.items()
    assert levinscope("run", "-1,2", "--json")["status"] == "unknown_opcode"
    assert levinscope("run", *["7", "1", "5", "1", "-1"], "--inputs", "-4,-5", "--json")["work"] == [-5]
    assert "OUTPUT read 2 from cell −1 and wrote it to weight 2." in levinscope("run", "position", "--trace")
    assert levinscope("run", DATA / "blog_run_log.jsonl", "--json")["steps"] == 33


def test_flags_override_a_files_directives(levinscope, tmp_path):
    path = tmp_path / "größe.lsp"
    path.write_text(".weight_count 2\n.max_steps 3\nOUTPUT 0\nJUMP 0\n")
    assert levinscope("run", path, "--json")["status"] == "time_limit"
    assert levinscope("run", path, "--max-steps", 9, "--json")["steps"] == 5


def test_search(levinscope):
    result = levinscope("search", "COUNT", "--max-length", 6, "--json")
    assert result["phases"] == rows("searches")[0]["phases"][:6]
    assert (result["primitives"], result["work_tape"], result["weight_count"]) == ("output", 1, 100)
    assert "34,341" in levinscope("search", "position")
    assert "-5,-6,-7" in levinscope("search", "--target", "-1,-2,-3,-4")


def test_a_found_program_runs_with_the_settings_of_its_search(levinscope, tmp_path):
    (target := tmp_path / "target.csv").write_text("w\n1\n2\n3\n4\n")
    found = levinscope("search", "--target", target, "--primitives", "Indexed", "--json")
    assert found["phases"][-1]["runs"] is None
    (path := tmp_path / "found.json").write_text(json.dumps(found))
    assert levinscope("run", path, "--solution", 2, "--json")["weights"] == [1, 2, 3, 4]


def test_slim_run(levinscope, tmp_path):
    row = rows("slim_episodes")[0]
    (path := tmp_path / "net.json").write_text(json.dumps(row["net"]))
    assert levinscope("slim", "run", path, "--inputs", "0,1,0;0,1,1", "--time-limit", 60, "--json") == row["expect"]
    assert "y = 1" in levinscope("slim", "run", "xor", "--inputs", "1,0")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run 1,0,x", "column 5"),
        ("run missing.lsp", "no such file"),
        ("run . --json", "directory"),
        ("run 3 --work-tape many", "--work-tape"),
        ("search", "give the target"),
        ("search positon", "did you mean position"),
        ("search count --max-length 99", "max_length"),
        ("search count --threads 0", "threads"),
        ("search --target 1,2 --examples sums", "past the end"),
        ("search --target nowhere.csv", "no such file"),
        ("slim run xor --inputs 1", "where 2 are needed"),
        ("slim run xor --inputs 1,nan", "finite"),
        ("slim run xor", "x0, x1"),
        ("serach", "no such file or command"),
    ],
)
def test_bad_input_gets_one_line(levinscope, words, cause):
    message = levinscope(*words.split(), fails=True)
    assert cause in message
    assert message.count("\n") == 1


def test_slim_search_saves_a_net_that_runs(levinscope, tmp_path):
    result = levinscope("slim", "search", "xor", "--out", tmp_path / "net.json", "--json")
    assert result["solved"]
    assert result["net"] == json.loads((tmp_path / "net.json").read_text())
    assert levinscope("slim", "run", tmp_path / "net.json", "--inputs", "0,1", "--json")["outputs"] == [1]
    assert "longer sequences" in levinscope("slim", "search", "recall", "--weights", "0:0.6,1:0.2,-1:0.2")
    assert not levinscope("slim", "search", "maze", "--seconds", 0.05, "--json")["solved"]


def test_slim_experiments(levinscope):
    result = levinscope("slim", "powerplay", "--tasks", 5, "--json")
    assert [invention["task"] for invention in result["inventions"]] == [0, 1, 2, 3, 4]
    assert set(result["inventions"][0]["changes"][0]) == {"source", "target", "weight"}
    assert [row["rule"] for row in levinscope("slim", "bias", "and", "nand", "--json")["table"]] == [
        "flipped",
        "literal",
        "none",
    ]
    assert levinscope("slim", "scale", "--neurons", 5000, "--json")["connections"] == 5_000_000


@pytest.mark.parametrize(
    ("words", "weights"),
    [
        ("sample --target 1,1,1 --runs 5e4 --adaptive", [1, 1, 1]),
        ("grow --target 1,2,3,4,5 --seconds 0.3", [1, 2, 3, 4, 5]),
        ("predict 1,2,3,4 --max-length 8", [1, 2, 3, 4, 5]),
    ],
)
def test_what_the_other_searches_find_runs_with_their_settings(levinscope, tmp_path, words, weights):
    assert "work tape" in levinscope(*words.split())
    (path := tmp_path / "found.json").write_text(json.dumps(levinscope(*words.split(), "--json")))
    assert levinscope("run", path, "--json")["weights"] == weights


def test_predict_says_when_it_cannot_and_adapt_compares(levinscope):
    assert levinscope("predict", "3,1,4,1,5", "--max-length", 8, "--json")["next"] == []
    assert "levinscope predict 3,1,4,1,5" in levinscope("predict", "3,1,4,1,5", "--max-length", 8)
    row = levinscope("adapt", "count", "--runs", 10**5, "--json")["table"][0]
    assert row["fits_adapting"] > row["fits"] > 0
