import gzip
import io
import zipfile

import pandas as pd
import pytest
import xlsxwriter
from support.files import rows, saved

from votewise import InputError
from votewise.tables import source
from votewise.tables.read import read_rows, read_table

CLEAN = "item,worker,label\n007,José,yes\n7,NA,None\nnull,bob,\n"
ROWS = [("007", "José", "yes"), ("7", "NA", "None"), ("null", "bob", None)]

AS_PEOPLE_SAVE_IT = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": "Votes; May, 2024\n\n" + CLEAN,
    "padded title": "Votes,,\nOwner,Ann,\n,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,\n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "short last row": CLEAN.rstrip(",\n"),
    "header again": CLEAN.replace("\n7,", "\nitem,worker,label\n7,"),
    "total": CLEAN + "Total,,3\n",
    "footer": CLEAN + "\nExported on Monday\n",
}


@pytest.mark.parametrize("content", AS_PEOPLE_SAVE_IT.values(), ids=AS_PEOPLE_SAVE_IT)
def test_a_variant_reads_as_the_clean_file(tmp_path, content):
    table = read_table(saved(tmp_path, "votes.csv", content))
    assert list(table) == ["item", "worker", "label"]
    assert rows(table) == ROWS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Report, May\n\ndoc;who;says\na;b;c\nd;e;f\n", [("a", "b", "c"), ("d", "e", "f")]),
        ("ref;body\na;one, two, 3\nb;four, five\n", [("a", "one, two, 3"), ("b", "four, five")]),
        ("item,text\na,x|y|z;w\nb,x|y|z;w\n", [("a", "x|y|z;w"), ("b", "x|y|z;w")]),
        ("text\nwell, yes\nno, not this\n", [("well, yes",), ("no, not this",)]),
        ("My list\n\ntext\none\ntwo\n", [("one",), ("two",)]),
        ("note\na; b\nc\nd\ne\n", [("a; b",), ("c",), ("d",), ("e",)]),
        ('item\ttext\na\t"Oh\nb\t"Hi" I said\n', [("a", '"Oh'), ("b", '"Hi" I said')]),
        ('item,text\na,"two\n""lines"""\n#b,5" disk\n', [("a", 'two\n"lines"'), ("#b", '5" disk')]),
        ("item,text\nsum,a\ntotal,b\n", [("sum", "a"), ("total", "b")]),
    ],
)
def test_text_is_not_taken_for_layout(tmp_path, content, expected):
    assert rows(read_table(saved(tmp_path, "table.csv", content))) == expected


def test_rows_are_numbered_as_in_a_spreadsheet(tmp_path):
    content = 'Title\n\nitem,text\na,"two\nlines"\n\nb,x\n'
    assert list(read_rows(saved(tmp_path, "items.csv", content)).index) == [4, 6]


def test_blank_and_repeated_names_become_distinct(tmp_path):
    table = read_table(saved(tmp_path, "t.csv", ",item,label,label\n0,a,x,y\n"))
    assert list(table) == ["1", "item", "label", "label (2)"]


def test_an_encoding_can_be_named(tmp_path):
    path = saved(tmp_path, "t.csv", "item,text\na,Привет\n".encode("cp1251"))
    assert rows(read_table(path, encoding="cp1251")) == [("a", "Привет")]
    for wrong in ("ascii", "no-such-encoding"):
        with pytest.raises(InputError, match=f"not text in {wrong}"):
            read_table(path, encoding=wrong)


def test_archives_are_opened(tmp_path, monkeypatch):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("report.csv", CLEAN + "\n" * 5000)
    zipped = saved(tmp_path, "report.zip", packed.getvalue())
    gzipped = saved(tmp_path, "t.csv.gz", gzip.compress(CLEAN.encode() + b"\n" * 5000))
    for path in (zipped, gzipped):
        assert rows(read_table(path)) == ROWS
    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    for path in (zipped, gzipped):
        with pytest.raises(InputError, match="limit"):
            read_table(path)


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(cells):
                sheet.write_row(number, 1, row)
    return path


def test_a_workbook_reads_as_text_from_its_only_table(tmp_path):
    cells = [["Round 1"], [], ["item", "label"], ["007", 1], [], [7, 2.5]]
    table = read_rows(workbook(tmp_path / "t.xlsx", Notes=[["Read me"], ["first"]], Votes=cells))
    assert rows(table) == [("007", "1"), ("7", "2.5")]
    assert list(table.index) == [4, 6]


def test_the_user_chooses_between_sheets(tmp_path):
    path = workbook(tmp_path / "t.xlsx", May=[["a", "b"], [1, 2]], June=[["a", "b"], [3, 4]])
    with pytest.raises(InputError, match=r"'May', 'June'.*--sheet"):
        read_table(path)
    assert rows(read_table(path, sheet="june")) == [("3", "4")]


@pytest.mark.parametrize("orient", ["records", "columns", "split", "table"])
def test_json_as_pandas_writes_it(tmp_path, orient):
    frame = pd.DataFrame({"item": ["007", "b"], "n": [1, 2]})
    table = read_table(saved(tmp_path, "t.json", frame.to_json(orient=orient)))
    assert rows(table[["item", "n"]]) == [("007", 1), ("b", 2)]


def test_json_lines_keep_big_ids_and_survive_half_an_emoji(tmp_path):
    content = '{"id": 9007199254740993, "text": "\\ud83d\\ude00\\ud83d"}\n\n{"text": "b"}\n'
    table = read_rows(saved(tmp_path, "t.jsonl", content))
    assert rows(table) == [(9007199254740993, "😀\ufffd"), (None, "b")]
    assert list(table.index) == [1, 3]


def test_parquet_keeps_a_named_index(tmp_path):
    pd.DataFrame({"item": ["a"], "n": [1]}).set_index("item").to_parquet(tmp_path / "t.parquet")
    assert rows(read_table(tmp_path / "t.parquet")) == [("a", 1)]


BAD_FILES = [
    ("t.csv", "", "empty"),
    ("t.csv", " \n,,\n", "empty"),
    ("t.csv", "item,worker,label\n", "empty: it has a header but no rows"),
    ("t.json", "[]", "empty"),
    ("t.csv", "item,text\na,b\nc,d,e\n", "Row 3 has more cells"),
    ("t.csv", "item,text\n" + "a,b\n" * 200 + "c,d,e\n", "Row 202 has more cells"),
    ("t.csv", 'item,text\na,"open\nb,"shut"\n', "Line 2 opens a quotation mark"),
    ("t.csv", b"item,text\na,\x81\x8d\x90\n", "CSV UTF-8"),
    ("t.jsonl", '{"a": 1}\n{"a": \n', "Line 3.*not valid JSON"),
    ("t.json", "[" * 100_000, "nests too deeply"),
    ("t.json", "[1, 2]", "Record 1 is 1"),
    ("t.xlsx", "not a workbook", "cannot be opened"),
    ("t.parquet", "not parquet", "cannot be read as Parquet"),
    ("t.zip", "not an archive", "cannot be unpacked"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD_FILES, ids=range(len(BAD_FILES)))
def test_a_bad_file_is_named_with_its_fault(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_table(saved(tmp_path, name, content))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: There is no such file"):
        read_table(tmp_path / "gone.csv")
