import datetime
import random
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from levinscope.engine import search
from levinscope.engine.core.errors import InputError
from levinscope.engine.core.sequences import MOST_VALUES, open_sequence, read_sequence, sequence_text
from levinscope.engine.core.text import grouped_integer, integer

FAULTS = Path(__file__).parents[1] / "data" / "faults"


@pytest.mark.parametrize(
    "text",
    [
        *(
            "1,-4,9",
            "1 -4 9",
            "1, −4, 9, …",
            *("1, -4, 9, ?", "1 -4 9 __", "1, -4, 9, ... ?"),
            "1,-4,9...",
            "1, -4, 9.",
            "\ufeff1,\u200b-4,\xa09",
            '"1","-4","9"',
            '"1,-4,9"',
        ),
        *("weights: 1 -4 9", "a(n) = 1, -4, 9", "value,1,-4,9", "w1,w2,w3\n1,-4,9", "Three small numbers\n1 -4 9"),
        *("Run 3\n1\n-4\n9", "2024 results\n\nx1\n1\n-4\n9\n…", "value [m]\r1\r-4\r9", "\n\n1\n\n-4\n\n9\n\n\n"),
        *("1\n# note\n-4 # too\n9", "1,\n-4,\n9,", "1,\n-4,\n9", ",w\n,1\n,-4\n,9\n,", "1\n-4\n9\n\nSource: a book"),
        *("1,1\n2,-4\n3,9", "1,1,\n2,-4,\n3,9,", "n,2^n\n0,1\n\n1,-4\n2,9\n…,…", "n;2024\n1;1,00\n2;-4,00\n3;9,00"),
        *("Table 1, squares\nn\tv\n1\t1\n2\t-4\n3\t9", "| n | v |\n|---|---|\n| 1 | 1 |\n| 2 | -4 |\n| 3 | 9 |"),
        *(",0\n0,1\n1,-4\n2,9", ",n,v\n0,1,1\n1,2,-4\n2,3,9", ",0,1,2\n0,1,-4,9", ",a,b,c\n0,1,-4,9"),
        *("0    1\n1   -4\n2    9\nName: w, dtype: int64", "   w\n0  1\n1 -4\n2  9", "#,v\n1,1\n2,-4\n3,9"),
        *("1,2,3\n1,-4,9", "n,5,6,7\nvalue,1,-4,9", "name,w\na,1\nb,-4\nc,9", "w,note\n1,first of all\n-4,\n9,last"),
        *("[1, -4,\n 9]", "w = [\n  1,\n  -4,\n  9,\n]", "array([ 1., -4.,  9.], dtype=float32)", "[ 1 -4\n  9]"),
        *("[np.int64(1), np.int64(-4), np.int64(9)]", "[[1], [-4], [9]]", "[(1, 1), (2, -4), (3, 9)]", "[[1, -4, 9]]"),
        *("%S A000001 1,-4,\n%T A000001 9", "\t1, -4, 9 (list; graph; refs)", "A000001 ,1,-4,9,", "5 1\n6 -4\n7 9"),
        *("value,n\n1,1\n-4,2\n9,3", "```csv\nn,v\n1,1\n2,-4\n3,9\n```", "Squares,\nn,2024\n1,1\n2,-4\n3,9"),
        ";w\n0;1,0\n1;-4,0\n2;9,0",
        *("c(1, -4, 9)", "[1]  1 -4\n[3]  9", "{1, -4, 9, ...}", '{"w": [1, -4, 9]}', "1, -4,\n9", "['1', '-4', '9']"),
        *("1.000000000000000000e+00\n-4.0e+00\n9.0e+00", '"weight\n2024"\n1\n-4\n9', "1.0e+00 1.0e+00\n2 -4\n3 9"),
    ],
)
def test_a_sequence_as_people_write_it(text):
    assert read_sequence(text) == [1, -4, 9]


@pytest.mark.parametrize("text", ["0110", " 0110\n", "0110…", "# bits\n0110", "bits\n0110", '"0110"'])
def test_a_lone_word_of_bits(text):
    assert read_sequence(text) == [0, 1, 1, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *((text, "ambiguous") for text in ("1,5;2,5", "1, 10, 100, 1,000", "1,000", "500, 1,500", "1 000", "1,5 2,5")),
        *(
            (text, "ambiguous")
            for text in ('500,"1,500"', "500;1 500", "250\n1,500", "1,5\n2,5", "1,00\n2,00", "1.500")
        ),
        ('n,v\n1,500\n2,"1,000"', "line 3: '1,000' is ambiguous"),
        ("1\n\n4\n\n\n\n16", "row 5 is blank"),
        ('1\n""\n9', "line 2: a number is missing"),
        ("n,v\n1,\n2,4", "line 2: a number is missing"),
        ("n,v\n1,\n2,", "line 2: a number is missing"),
        ("a,b,c\n,4,9", "missing"),
        ("1\t\t9", "missing"),
        ("1,1\n2,4\n4,16", "line 3: the first column has '4'"),
        ("v [m],w\n3,1\n7,4\n8,9", "2 columns"),
        ("[[3, 1], [7, 4], [8, 9]]", "2 columns"),
        ("1,2,3\n4,5,6", "3 columns"),
        ("[1, 2, ..., 9]", "leaves numbers out"),
        ('{"format": 2, "kind": "predict", "sequence": [1, 2]}', "saved results"),
        ("1O\n4\n9", "line 1: '1O'"),
        ("NaN,4,9", "'NaN'"),
        ("1 NaN\n2 4\n3 9", "line 1: 'NaN'"),
        ("1 oops\n2 4\n3 9", "line 1: 'oops'"),
        ("1.5\n4\n9", "line 1: '1.5'"),
        ("1\n4\nTotal", "line 3"),
        ("name,w\na,1\nb,4\nTotal,5", "line 4: the row 'Total'"),
        ("n,v\nabout 1,1\n2,4\n3,9", "line 2: .*'about 1'"),
        ("v\nabout 1\n4\n9", "line 2: 'about 1'"),
        ("range(1, 5)", "not a whole number"),
        ("0110 1001", "bits or numbers"),
        ("# nothing", "no numbers"),
    ],
)
def test_doubt_gets_a_message(text, message):
    with pytest.raises(InputError, match=message):
        read_sequence(text)


@pytest.mark.parametrize("text", ["1,10,100,1000", "1,100,200", "0,1,1,0", "100,200,300", "10 100 1000", "1, 10, 100"])
def test_ordinary_numbers_are_not_taken_for_bits_or_thousands(text):
    assert read_sequence(text) == [int(word) for word in text.replace(",", " ").split()]


def test_the_faulty_files():
    assert open_sequence(FAULTS / "units.csv") == [1, 4, 9]
    assert open_sequence(FAULTS / "b-file.txt") == [1, 4, 9, 16, 25]
    with pytest.raises(InputError, match=r"line 3: '1\.000' is ambiguous"):
        open_sequence(FAULTS / "thousands.csv")
    with pytest.raises(InputError, match="row 3 is blank"):
        open_sequence(FAULTS / "gap.csv")


def test_what_is_written_reads_back():
    rng = random.Random(1)
    for _ in range(500):
        pool = rng.choice([[0, 1], [0, 1, 10, 100, 110, 1000, 10_000], range(-1200, 1200), range(1, 4)])
        values = rng.choices(pool, k=rng.choice([1, 1, 2, 3, 40]))
        indexed = "n,value\n" + "".join(f"{at},{value}\n" for at, value in enumerate(values))
        for text in (sequence_text(values), str(values), repr(np.array(values)), str(np.array(values)), indexed):
            assert read_sequence(text) == values, text


@pytest.mark.parametrize("piece", ["7\n", "7,", "1"])
def test_the_limit(piece):
    assert len(read_sequence(piece * MOST_VALUES)) == MOST_VALUES
    for count in (MOST_VALUES + 1, 9_000_000):
        with pytest.raises(InputError, match="limit"):
            read_sequence(piece * count)


def workbook(tmp_path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    return path


def test_a_workbook(tmp_path):
    table = [["Squares, 2024"], [], [None, "n", "value [m]"], [None, 1, 1.0], [None, 2, "4"], [None, 3, 0.1 * 3 * 30]]
    assert open_sequence(workbook(tmp_path, [["Some notes"]], table)) == [1, 4, 9]
    assert open_sequence(workbook(tmp_path, [[1, 400, 9]])) == [1, 400, 9]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ([[[1], ["=A1+3"]]], "formula in A2 has no stored result"),
        ([[[datetime.date(2024, 1, 4)], [4], [9]]], "row 1: .*2024"),
        ([[[1], [4], [], [16]]], "row 3 is blank"),
        ([[["n", "v"], [1, 1], [2], [3, 9]]], "row 3: a number is missing"),
        ([[[1], [4]], [[2], [3]]], "several sheets"),
        ([], "no numbers"),
    ],
)
def test_a_doubtful_workbook(tmp_path, sheets, message):
    with pytest.raises(InputError, match=message):
        open_sequence(workbook(tmp_path, *sheets))


def test_a_damaged_or_swollen_workbook(tmp_path):
    with zipfile.ZipFile(path := workbook(tmp_path, [[1]]), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", bytes(33 << 20))
    with pytest.raises(InputError, match="unpacks to more"):
        open_sequence(path)
    path.write_text("1,4,9")
    with pytest.raises(InputError, match="damaged"):
        open_sequence(path)


def test_one_number():
    assert {grouped_integer(text) for text in ("1,000", " 1 000", "1000.0", "1e3", "1\u202f000")} == {1000}
    assert [grouped_integer(text) for text in ("55,000,000", "5.5e7", "5,50,00,000")] == [55_000_000] * 3
    assert grouped_integer("5e4") == 50_000
    assert grouped_integer(str(2**63 - 1)) == grouped_integer(f"{2**63 - 1:,}") == 2**63 - 1
    assert integer("0.000") == 0
    for text in ("1.000", "1,5", "1,00", "1 0", "10,00,0", "1e-1"):
        with pytest.raises(InputError):
            grouped_integer(text)


@pytest.mark.parametrize("given", [{1: 4, 2: 5}, {3, 1}, b"1,2"])
def test_what_has_no_order_or_holds_no_numbers_is_no_target(given):
    with pytest.raises(InputError, match="must be a list of whole numbers"):
        search(given, max_length=2)
