import pytest

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.labs import lab_named, oeis
from levinscope.engine.machine.prefix_code import tape_bits

METHOD = lab_named("oeis").method


def sequences(given):
    return METHOD.read_settings({"sequences": given}).sequences


def test_a_rule_overtakes_the_list_and_none_does_for_the_control():
    result = last(METHOD.work(METHOD.read_settings({"sequences": "10,20,30,40,50,60", "seeds": 2, "seed": 31})))
    report = result.report
    best, listed = (report.points(oeis.FIRST, series) for series in ("best explanation", "listing"))
    (overtaking,) = report.points(oeis.FIRST, oeis.OVERTAKES)
    assert overtaking <= 3
    assert best[3] == best[6] < listed[3] < listed[6]
    assert report.points(oeis.SAVED, oeis.CONTROL)[6] == 0
    assert result.findings[-1] == "random: no rule within 6 terms, with any of 2 seeds."
    for row in result.table:
        if (row.chart, row.kind) == (oeis.BEST.title, "points"):
            assert tape_bits(row.program, row.opened.machine.instructions) == pytest.approx(max(row.by_seed))


def test_only_the_control_is_repeated_where_the_search_draws_nothing():
    settings = METHOD.read_settings({"sequences": "3,1,4"})
    first, second = (last(oeis.PREDICT.work(settings.predicting((3, 1, 4), 2, seed))) for seed in (5, 6))
    assert first.explained == second.explained
    for primitives, repeats in (("extended", 1), ("output", 5)):
        listings = next(METHOD.work(METHOD.read_settings({"sequences": "3,1,4", "primitives": primitives}))).report
        assert [len(listings.by_seed(oeis.LISTING, name)[3]) for name in ("3,1,4", oeis.CONTROL)] == [repeats, 5]


def test_sequences_are_typed_or_in_a_file(tmp_path):
    (file := tmp_path / "b.txt").write_text("0 1\n1 2\n2 4\n3 8\n")
    assert sequences(file) == sequences("1;2;4;8") == sequences([1, 2, 4, 8]) == ((1, 2, 4, 8),)
    assert sequences("1, 4, 9; 2 4 8;") == ((1, 4, 9), (2, 4, 8))
    assert sequences("0101; 0011") == ((0, 1, 0, 1), (0, 0, 1, 1))
    for each in (((5,), (110,)), oeis.WELL_KNOWN):
        assert sequences(oeis.SequenceLists().text(each)) == each


@pytest.mark.parametrize("given", ["", ";", "1,2; x", 5, [], "; ".join(f"{n},1" for n in range(13))])
def test_what_is_no_list_of_sequences_is_refused(given):
    with pytest.raises(InputError):
        oeis.SequenceLists().value(given, "sequences")


def test_a_long_sequence_is_searched_at_few_lengths():
    counts = oeis.term_counts(1000)
    assert counts[:8] == list(range(1, 9))
    assert counts[-1] == 1000
    assert len(counts) < 35
