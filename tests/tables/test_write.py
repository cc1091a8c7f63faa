import csv
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.files import rows, saved

from votewise import InputError
from votewise.tables.read import read_table
from votewise.tables.write import atomic_write, check_output, write_table

SUFFIXES = [".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".json"]
AWKWARD = ["-1", "+1", "=x", "@bob", "'=x", "'tis", "007", "NA", "1e5", "a;b,c", "é😀", "-", '"q"']


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_ids_and_labels_read_back_as_written(tmp_path, suffix):
    frame = pd.DataFrame({"item": AWKWARD, "label": AWKWARD[::-1], "=p": None})
    write_table(frame, tmp_path / f"t{suffix}")
    back = read_table(tmp_path / f"t{suffix}")
    assert list(back) == list(frame)
    assert rows(back) == rows(frame)


cells = st.text("ab1 '\"=+-@,;|\t\r\né#", min_size=1, max_size=6).filter(str.strip)


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=5), st.sampled_from(SUFFIXES[:3]))
def test_any_text_reads_back_as_written(tmp_path_factory, table, suffix):
    path = tmp_path_factory.getbasetemp() / f"any{suffix}"
    write_table(pd.DataFrame(table, columns=["item", "text"]), path)
    assert rows(read_table(path)) == table


@pytest.mark.parametrize("label", ["=x", 'a, "b"'])
def test_a_long_table_is_written_as_a_short_one(tmp_path, label):
    short = pd.DataFrame({"item": ["007", "é"], "label": [label, None], "p": [1 / 3, None], "n": 2})
    write_table(short, tmp_path / "short.csv")
    write_table(pd.concat([short] * 6000), tmp_path / "long.csv")
    header, *lines = (tmp_path / "short.csv").read_bytes().splitlines()
    assert (tmp_path / "long.csv").read_bytes().splitlines() == [header, *lines * 6000]


def test_no_csv_cell_runs_as_a_formula(tmp_path):
    texts = ["=1+1", "+a", "-2+3", "@SUM(A1)", " =1", "\t=1", "-1", "<script>"]
    write_table(pd.DataFrame({"=text": pd.Categorical(texts), "n": -1.5}), tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(newline="") as stream:
        header, *written = csv.reader(stream)
    assert header == ["'=text", "n"]
    assert [row[0] for row in written] == ["'" + text for text in texts[:6]] + texts[6:]
    assert {row[1] for row in written} == {"-1.5"}


def test_no_excel_cell_is_a_formula_or_a_link(tmp_path):
    write_table(
        pd.DataFrame({"text": ["=1+1", "{=A1}", "https://example.org"]}), tmp_path / "t.xlsx"
    )
    sheet = zipfile.ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml").decode()
    assert "<t>=1+1</t>" in sheet
    assert "<f" not in sheet
    assert "hyperlink" not in sheet


@pytest.mark.parametrize(("text", "marked"), [("cafe", False), ("café", True)])
def test_a_byte_order_mark_is_written_only_where_excel_needs_it(tmp_path, text, marked):
    write_table(pd.DataFrame({"text": [text]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbf") == marked


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_mixed_ids_and_empty_tables_can_be_written(tmp_path, suffix):
    frame = pd.DataFrame({"item": [1, "a"], "label": [None, None], "p": [0.25, float("nan")]})
    write_table(frame, tmp_path / f"t{suffix}")
    assert read_table(tmp_path / f"t{suffix}")["item"].astype(str).tolist() == ["1", "a"]
    write_table(frame[:0], tmp_path / f"t{suffix}")
    with pytest.raises(InputError, match="empty"):
        read_table(tmp_path / f"t{suffix}")


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    path = saved(tmp_path, "t.xlsx", "old")
    with pytest.raises(InputError, match="Row 3 has a cell of 40,000 characters"):
        write_table(pd.DataFrame({"text": ["a", "b" * 40_000]}), path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_replacing_a_file_keeps_its_permissions_and_links(tmp_path):
    path = saved(tmp_path, "page.html", "old")
    path.chmod(0o600)
    (link := tmp_path / "link.html").symlink_to(path)
    with atomic_write(link) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert (path.read_text(), path.stat().st_mode & 0o777, link.is_symlink()) == (
        "new",
        0o600,
        True,
    )


@pytest.mark.parametrize(
    ("name", "message"),
    [("t.doc", "must end in"), ("no/t.csv", "no folder"), ("", "a folder"), ("in.csv", "an input")],
)
def test_a_bad_output_path_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        check_output(tmp_path / name, inputs=[saved(tmp_path, "in.csv", "votes")])
