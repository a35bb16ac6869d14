import pytest

from levinscope.engine.core.errors import InputError
from levinscope.engine.core.jobs import last
from levinscope.engine.labs import lab_named, oeis
from levinscope.engine.machine.prefix_code import tape_bits

METHOD = lab_named("oeis").method


def sequences(given):
    return METHOD.read_settings({"sequences": given}).sequences


def test_a_rule_overtakes_the_list_and_none_does_for_the_control():
    result = last(METHOD.work(METHOD.read_settings({"sequences": "10,20,30,40,50,60", "rounds": 1})))
    report = result.report
    best, listed = (report.points(oeis.FIRST, series) for series in ("best explanation", "listing"))
    (overtaking,) = report.points(oeis.FIRST, oeis.OVERTAKES)
    assert overtaking <= 3
    assert best[3] == best[6] < listed[3] < listed[6]
    assert report.points(oeis.SAVED, oeis.CONTROL)[6] == 0
    assert result.findings[-1] == "random: no rule within 6 terms."
    for row in result.table:
        if (row.chart, row.kind) == (oeis.BEST.title, "points"):
            assert tape_bits(row.program, row.opened.machine.instructions) == pytest.approx(row.y)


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
