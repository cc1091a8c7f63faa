"""Each platform's export, written here in the platform's shape."""

import json

import pandas as pd
import pytest
from support.files import rows, saved

from votewise import InputError, read_votes
from votewise.platforms.votes import load_votes


def read(folder, name, content, **options):
    loaded = load_votes(saved(folder, name, content), **options)
    return [" ".join(vote) for vote in rows(loaded.table)], loaded.left_out


def mturk(columns, *cells):
    header = f"HITId,AssignmentId,WorkerId,AssignmentStatus,{columns},Approve,Reject"
    return "\n".join([header, *(f"H,A{n},w{n},{row}" for n, row in enumerate(cells))])


def test_mturk_leaves_out_rejected_work_and_prefers_our_ids(tmp_path):
    content = mturk(
        "Input.item,Answer.comments,Answer.mood.label",
        *["Submitted,007,Fun,glad", "Rejected,007,,sad", "Submitted,007,,sad,,Too fast"],
    )
    assert read(tmp_path, "b.csv", content) == (["007 w0 glad"], {"rejected": 2})


@pytest.mark.parametrize(
    ("columns", "cells"),
    [
        ("Answer.mood.glad,Answer.mood.sad", "false,true"),
        ("Answer.glad.on,Answer.sad.on", "FALSE,TRUE"),
        ("Answer.taskAnswers", '"[{""mood"":{""glad"":false,""sad"":true}}]"'),
        ("Answer.taskAnswers", '"[{""mood"":{""label"":""sad""}}]"'),
    ],
)
def test_mturk_crowd_elements(tmp_path, columns, cells):
    assert read(tmp_path, "b.csv", mturk(columns, f"Approved,{cells}")) == (["H w0 sad"], {})


@pytest.mark.parametrize(
    ("options", "items"),
    [
        ({}, ["H/1", "H/2", "H/10"]),
        ({"label": "Answer.word_*"}, ["H/1", "H/2", "H/10"]),
        ({"item": "Input.topic"}, ["t/1", "t/2", "t/10"]),
        ({"item": "Input.topic,Input.word"}, ["t/a", "t/b", "t/j"]),
    ],
)
def test_mturk_with_several_items_in_a_hit(tmp_path, options, items):
    content = mturk(
        "Input.topic,Input.word_1,Input.word_2,Input.word_10,Input.word_11,"
        "Answer.word_1,Answer.word_10,Answer.word_11,Answer.word_2,Answer.qual_ctrl",
        "Approved,t,a,b,j,,A,J,,B,yes",
    )
    expected = [f"{item} w0 {label}" for item, label in zip(items, "ABJ", strict=True)]
    assert read(tmp_path, "b.csv", content, **options) == (expected, {"control": 1})


def test_mturk_with_two_questions_about_a_pair(tmp_path):
    content = mturk("Input.text1,Input.text2,Answer.q1,Answer.q2", "Approved,a,b,x,y")
    with pytest.raises(InputError, match=r"'Answer.q1', 'Answer.q2'.*--label"):
        read(tmp_path, "b.csv", content)
    assert read(tmp_path, "b.csv", content, label="q2") == (["H w0 y"], {})


def test_appen_full_report(tmp_path):
    content = (
        "_unit_id,_golden,_tainted,_trust,_worker_id,topic,source,topic_gold\n"
        '1,false,false,1,w1,news,web,\n1,false,true,0.2,w2,sport,web,\n2,TRUE,false,1,w1,"a\nb",web,a\n'
    )
    assert read(tmp_path, "f.csv", content) == (["1 w1 news"], {"tainted": 1, "control": 1})


def test_appen_json_report(tmp_path):
    judgments = [
        {"worker_id": n, "tainted": n == 2, "golden": False, "data": {"topic": "news"}}
        for n in (1, 2)
    ]
    unit = {"id": 5, "job_id": 9, "data": {"item": "007"}, "results": {"judgments": judgments}}
    assert read(tmp_path, "job.json", json.dumps(unit)) == (["007 1 news"], {"tainted": 1})


@pytest.mark.parametrize(
    ("dropped", "item"),
    [([], "007"), (["INPUT:item"], "t1"), (["INPUT:item", "ASSIGNMENT:task_id"], "One")],
)
def test_toloka_results(tmp_path, dropped, item):
    table = pd.DataFrame(
        {
            "INPUT:item": "007",
            "INPUT:text": "One",
            "OUTPUT:result": ["1", "0", None, "1"],
            "GOLDEN:result": [None, None, None, "1"],
            "ASSIGNMENT:task_id": "t1",
            "ASSIGNMENT:worker_id": ["w1", "w2", "w3", "w4"],
            "ASSIGNMENT:status": ["SUBMITTED", "REJECTED", "EXPIRED", "APPROVED"],
        }
    )
    left_out = {"rejected": 1, "expired": 1, "control": 1}
    assert read(tmp_path, "a.tsv", table.drop(columns=dropped)) == ([f"{item} w1 1"], left_out)


def test_toloka_assignments(tmp_path):
    known = [{"output_values": {"result": "cat"}}]
    tasks = [{"id": "t1", "input_values": {"url": "u"}}, {"id": "t2", "known_solutions": known}]
    done = {"user_id": "w1", "pool_id": "p", "status": "ACCEPTED", "tasks": tasks}
    expired = done | {"status": "EXPIRED"}
    page = {"items": [done | {"solutions": [{"output_values": {"result": "dog"}}] * 2}, expired]}
    assert read(tmp_path, "a.json", page) == (["t1 w1 dog"], {"expired": 2, "control": 1})


def annotation(author, kind, value, **more):
    span = {"from_name": "name", "type": "labels", "value": {"start": 0, "labels": ["Person"]}}
    result = [span, {"from_name": "topic", "type": kind, "value": {kind: value}}]
    return {"completed_by": author, "result": result} | more


def test_label_studio_json(tmp_path):
    annotations = [
        annotation(1, "choices", ["news"], ground_truth=True),
        annotation({"id": 2, "email": "b@example.org"}, "taxonomy", [["sport", "golf"]]),
        annotation(3, "rating", 4),
        annotation(4, "choices", ["a", "b"], was_cancelled=True),
    ]
    tasks = [
        {"id": 1, "data": {"item": "007", "label": "x"}, "annotations": annotations},
        {"id": 2, "data": {"item": "008"}, "annotations": [], "predictions": annotations},
    ]
    votes = ["007 1 news", "007 2 sport > golf", "007 3 4"]
    assert read(tmp_path, "p.json", tasks) == (votes, {"cancelled": 1, "blank": 1})
    annotations[-1]["was_cancelled"] = False
    with pytest.raises(InputError, match="Row 1 has several labels"):
        read(tmp_path, "p.json", tasks)


def studio_csv(*tasks):
    lines = [
        f"1,1,{label},{n},/data/upload/{n}/0000000{n}-{image},2.5" for n, image, label in tasks
    ]
    return "\n".join(["annotation_id,annotator,kind,id,image,lead_time", *lines])


def test_label_studio_files_from_separate_installs(tmp_path):
    saved(tmp_path, "ann.csv", studio_csv((1, "a.jpg", "cat")))
    saved(tmp_path, "bob.csv", studio_csv((7, "a.jpg", "dog")))
    assert rows(read_votes(tmp_path)) == [("a.jpg", "ann", "cat"), ("a.jpg", "bob", "dog")]


def test_a_later_label_studio_export_is_not_another_worker(tmp_path):
    saved(tmp_path, "monday.csv", studio_csv((1, "a.jpg", "cat")))
    saved(tmp_path, "tuesday.csv", studio_csv((1, "a.jpg", "cat"), (2, "b.jpg", "dog")))
    assert rows(read_votes(tmp_path)) == [("1", "1", "cat"), ("1", "1", "cat"), ("2", "1", "dog")]
    saved(tmp_path, "tuesday.csv", studio_csv((1, "a.jpg", "dog")))
    with pytest.raises(InputError, match=r"--worker-from-filename.*--worker annotator"):
        read_votes(tmp_path)


def test_prodigy(tmp_path):
    task = {"_input_hash": 1, "_task_hash": -2, "_session_id": "s", "label": "SPAM"}
    binary = [task | {"answer": answer} for answer in ("accept", "reject", "ignore")]
    assert read(tmp_path, "d.jsonl", binary) == (["-2 s accept", "-2 s reject"], {"skipped": 1})
    chosen = {"options": [{"id": 0}, {"id": 1}], "accept": [0], "_annotator_id": "ann", "item": "a"}
    choice = [one | chosen for one in binary]
    assert read(tmp_path, "d.jsonl", choice) == (["a ann 0"], {"skipped": 1, "rejected": 1})
    with pytest.raises(InputError, match="marks spans"):
        read(tmp_path, "d.jsonl", [binary[0] | {"_view_id": "ner_manual"}])


ARGILLA = {
    "version 2": {
        "fields": {"text": "t"},
        "responses": {
            "topic": [
                {"user_id": "u", "value": "news"},
                {"user_id": "v", "value": "x", "status": "discarded"},
            ],
            "reasoning": [{"user_id": "u", "value": "It says so"}],
        },
    },
    "flattened": {
        "topic.responses": ["news", "x"],
        "topic.responses.users": ["u", "v"],
        "topic.responses.status": ["submitted", "discarded"],
        "topic.suggestion": "sport",
    },
    "version 1": {
        "fields": {"text": "t"},
        "responses": [
            {"user_id": "u", "values": {"topic": {"value": "news"}}, "status": "submitted"},
            {"user_id": "v", "values": None, "status": "discarded"},
        ],
    },
}


@pytest.mark.parametrize("record", ARGILLA.values(), ids=ARGILLA)
def test_argilla(tmp_path, record):
    records = [{"id": "r1"} | record, {"id": "r2", "fields": {}}]
    assert read(tmp_path, "records.json", records) == (["r1 u news"], {"cancelled": 1})


def test_argilla_dataset_as_parquet(tmp_path):
    pd.DataFrame([{"id": "r1"} | ARGILLA["flattened"], {"id": "r2"}]).to_parquet(tmp_path / "d.pq")
    assert rows(read_votes(tmp_path / "d.pq")) == [("r1", "u", "news")]


def zooniverse(*annotations, **columns):
    about = {"classification_id": 1, "user_name": "ann", "workflow_id": 10, "subject_ids": 5}
    return pd.DataFrame(about | {"annotations": list(map(json.dumps, annotations))} | columns)


def test_zooniverse(tmp_path):
    drawing = {"task": "T1", "value": [{"tool": 0, "x": 1}]}
    survey = {"task": "T0", "value": [{"choice": "ZEBRA", "answers": {}}]}
    combo = {"task": "T9", "value": [{"task": "T0", "value": "LION"}]}
    table = zooniverse([survey, drawing], [combo], [survey], gold_standard=[None, None, "true"])
    assert read(tmp_path, "c.csv", table) == (["5 ann ZEBRA", "5 ann LION"], {"control": 1})


def test_zooniverse_workflows_are_not_mixed(tmp_path):
    table = zooniverse(*([{"task": "T0", "value": v}] for v in "ab"), workflow_id=[10, 11])
    with pytest.raises(InputError, match=r"'task.10/T0', 'task.11/T0'"):
        read(tmp_path, "c.csv", table)
    expected = (["5 ann b"], {"from another workflow": 1})
    assert read(tmp_path, "c.csv", table, label="11/T0") == expected


def test_a_damaged_export_is_refused_by_row(tmp_path):
    with pytest.raises(InputError, match="Row 3 is not laid out as the platform exports it"):
        read(tmp_path, "c.csv", zooniverse([], "cut short"))


def qualtrics(**questions):
    """Each question is its wording and its answer; one of three responses counts."""
    columns = {
        "StartDate": ["Start Date", '{"ImportId":"startDate"}', *["2024-01-19 05:11:09"] * 3],
        "Status": ["Response Type", '{"ImportId":"status"}', "IP Address", "Survey Preview", "0"],
        "Finished": ["Finished", '{"ImportId":"finished"}', "True", "True", "False"],
        "ResponseId": ["Response ID", '{"ImportId":"_recordId"}', "R1", "R2", "R3"],
    }
    for number, (name, (wording, answer)) in enumerate(questions.items()):
        columns[name] = [wording, json.dumps({"ImportId": f"QID{number}"}), *[answer] * 3]
    return pd.DataFrame(columns)


@pytest.mark.parametrize("header_rows", [2, 3])
def test_qualtrics_finds_the_repeated_question(tmp_path, header_rows):
    table = qualtrics(Q1=("Your age?", "1"), A=("Is it spam? Hi", "1"), B=("Is it spam? Buy", "2"))
    table = table if header_rows == 3 else table.drop(index=1)
    expected = (["A R1 1", "B R1 2"], {"preview": 2, "unfinished": 2})
    assert read(tmp_path, "s.csv", table) == expected


def test_qualtrics_asks_which_questions_are_items(tmp_path):
    table = qualtrics(Q1=("Your age?", "1"), Q2_1=("Hi", "1"), Q2_2=("Buy", "2"))
    with pytest.raises(InputError, match=r"'Q1', 'Q2_1', 'Q2_2'.*--label"):
        read(tmp_path, "s.csv", table)
    assert read(tmp_path, "s.csv", table, label="Q2_*")[0] == ["Q2_1 R1 1", "Q2_2 R1 2"]
    assert read(tmp_path, "s.csv", table, item="Q1", label="Q2_2")[0] == ["1 R1 2"]


def test_real_exports_read_as_expected(real_data):
    folder = real_data / "exports"
    questions = {"appen": "verify_relationship", "zooniverse": "T0"}
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        if "(multi-label)" in expected["labels"]:
            with pytest.raises(InputError, match="Multi-label"):
                read_votes(folder / name)
            continue
        votes = read_votes(folder / name, label=questions.get(name.partition("/")[0]))
        assert expected == {
            "votes": len(votes),
            "items": votes["item"].nunique(),
            "workers": votes["worker"].nunique(),
            "repeats": votes.duplicated(["item", "worker"]).sum(),
            "labels": votes["label"].value_counts().to_dict(),
        }, name
