"""Sheets and uploads, and their way back as votes."""

import csv
import json

import openpyxl
import pandas as pd
import pytest

from votewise import Campaign, InputError

TEXTS = {"007": "=1+1", "7": "<b>fun</b>\n\N{GRINNING FACE}", "-1": "long " * 9000}


@pytest.fixture
def campaign():
    items = {"item": list(TEXTS), "text": list(TEXTS.values()), "Worker": ["x", "y", "z"]}
    settings = {"strategy": "one-each", "features": "tfidf", "instructions": "=Is it fun?"}
    return Campaign(items, ["no", "yes, very"], 9, **settings)


def test_a_workbook_keeps_text_as_text_and_offers_the_answers(campaign, tmp_path):
    campaign.write_batch(path := tmp_path / "batch.xlsx", 3)
    book = openpyxl.load_workbook(path)
    sheet, guide = book.worksheets
    assert [cell.value for cell in sheet[1]] == ["item", "text", "item's Worker", "label", "worker"]
    assert "f" not in {cell.data_type for page in book for row in page.rows for cell in row}
    (offer,) = sheet.data_validations.dataValidation
    choices = [cell.value for (cell,) in guide[offer.formula1.partition("!")[2]]]
    assert (str(offer.sqref), choices) == ("D2:D4", ["no", "yes, very", "can't tell"])
    for row in (2, 3):
        sheet.cell(row, 4, choices[row - 1])
        sheet.cell(row, 5, "007")
    book.save(path)
    receipt = campaign.tell(path)
    assert (receipt.accepted, receipt.unsure, receipt.unrequested, receipt.blank) == (2, 1, 0, 1)


def test_an_upload_for_mturk_is_escaped_and_its_results_settle_the_requests(campaign, tmp_path):
    campaign.write_batch(path := tmp_path / "upload.csv", 3, platform="mturk")
    rows = list(csv.DictReader(path.read_text("ascii").splitlines()))
    texts = {row["item"]: row["text"] for row in rows}
    assert (texts["007"], texts["7"]) == ("&#61;1+1", "&lt;b&gt;fun&lt;/b&gt;<br>&#128512;")
    results = pd.DataFrame(rows).add_prefix("Input.")
    results.assign(HITId=list("abc"), WorkerId="A1", **{"Answer.label": "no"}).to_csv(
        path, index=False
    )
    campaign.tell(path)
    assert not campaign.pending()


def from_toloka(task):
    assert (task["overlap"], task["unavailable_for"]) == (1, [])
    solutions = [{"output_values": {"label": "no"}}]
    return {"tasks": [task], "solutions": solutions, "user_id": "u", "pool_id": "1"}


def from_label_studio(task):
    result = {"type": "choices", "from_name": "label", "value": {"choices": ["no"]}}
    return task | {"id": 1, "annotations": [{"completed_by": 1, "result": [result]}]}


def from_prodigy(task):
    answer = {"accept": [task["options"][0]["id"]], "answer": "accept", "_annotator_id": "u"}
    return task | answer | {"_task_hash": 1, "_input_hash": 1}


@pytest.mark.parametrize(
    ("platform", "suffix", "answered"),
    [
        ("toloka", "json", from_toloka),
        ("label-studio", "json", from_label_studio),
        ("prodigy", "jsonl", from_prodigy),
    ],
)
def test_a_platforms_export_settles_the_requests(campaign, tmp_path, platform, suffix, answered):
    campaign.write_batch(path := tmp_path / f"upload.{suffix}", 3, platform=platform)
    text = path.read_text("utf-8")
    tasks = json.loads(text) if suffix == "json" else map(json.loads, text.splitlines())
    (export := tmp_path / "export.json").write_text(json.dumps(list(map(answered, tasks))))
    assert campaign.tell(export).accepted == 3
    assert not campaign.pending()


def test_a_wrong_name_reserves_nothing(campaign, tmp_path):
    for name, platform in [
        ("a.csv", "toloka"),
        ("a.csv", "turk"),
        ("a.doc", None),
        ("no/a.csv", None),
    ]:
        with pytest.raises(InputError):
            campaign.write_batch(tmp_path / name, 3, platform=platform)
    assert campaign.journal.current().requests_made == 0


def test_ids_with_padding_or_loose_accents_find_their_way_back(tmp_path):
    campaign = Campaign({"item": ["a ", "e\u0301"], "x": [1, 2]}, ["no", "yes"], 2, max_votes=1)
    campaign.write_batch(path := tmp_path / "batch.csv", 2, workers=["ann"])
    pd.read_csv(path).assign(label="no").to_csv(path, index=False)
    assert campaign.tell(path).accepted == 2
