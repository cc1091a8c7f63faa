"""init, ask, tell, status, decide, report, audit and the amendments, as a user runs them."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest
from support.commands import votewise
from support.pools import blobs

from votewise import Campaign
from votewise.simulation.loading import load_dataset

ITEMS, GOLD = blobs(60)
TRUTH = {item: "ab"[label] for item, label in zip(ITEMS["item"], GOLD, strict=True)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ITEMS.to_csv("items.csv", index=False)


def run(line, status=0):
    return votewise(*line.split(), status=status)


def init(options="", budget=40, status=0):
    return run(f"init c.db --items items.csv --classes a,b --budget {budget} {options}", status)


def state(*keys):
    found = json.loads(run("status c.db --json").stdout)
    return [found[key] for key in keys]


def table(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def write(path, *lines):
    Path(path).write_text("\n".join(lines) + "\n")


def fill_in(path, column="label", **fixed):
    sheet = table(Path(path).read_text())
    sheet.assign(**{column: sheet["item"].map(TRUTH)}, **fixed).to_csv(path, index=False)
    return sheet


def test_a_round_in_money():
    init("--price 0.05", budget=1)
    assert "budget" in run("ask c.db -n 99 -o batch.csv").stderr
    assert state("pending", "spent", "available", "next") == [20, 0, 0, "votewise tell c.db FILE"]
    assert list(fill_in("batch.csv", worker="ann")) == ["item", "x", "y", "z", "label", "worker"]
    assert run("tell c.db batch.csv --dry-run").stdout.startswith("20 accepted")
    assert state("votes") == [0]
    run("tell c.db batch.csv")
    assert run("tell c.db batch.csv").stdout == "0 accepted, 20 repeated, 0 blank, 0 refused\n"
    assert state("votes", "pending", "spent", "budget") == [20, 0, 1, 1]
    decisions = table(run("decide c.db --with-contents").stdout)
    assert (decisions["label"] == decisions["item"].map(TRUTH)).mean() > 0.9
    assert "x" in decisions


def test_refused_rows_are_named_and_nothing_is_half_stored():
    init()
    write("v.csv", "item,worker,label", "i1,ann,a", "i2,ann,maybe", "i3,ann,", "i99,ann,b")
    error = run("tell c.db v.csv", status=1).stderr
    assert "v.csv, row 3: the answer 'maybe'" in error and "v.csv, row 5" in error
    assert "2 refused" in run("tell c.db v.csv --dry-run", status=1).stdout
    assert state("votes") == [0]
    receipt = json.loads(run("tell c.db v.csv --skip-refused --json").stdout)
    assert (receipt["accepted"], receipt["blank"], len(receipt["refused"])) == (1, 1, 2)
    run("ask c.db -o v.csv", status=1)


def test_init_starts_from_what_is_known():
    write("old.csv", "item,worker,label", "i1,ann,a", "i2,ann,dunno")
    write("known.csv", "item,label", "i3,b")
    write("controls.csv", "item,label", "i4,a")
    init("--votes old.csv --known known.csv --controls controls.csv --unsure dunno --expiry 2h")
    assert state("votes", "spent") == [2, 0]
    assert table(run("decide c.db").stdout)["source"][1:5].tolist() == [
        "votes",
        "model",
        "known",
        "known",
    ]
    assert Campaign.open("c.db").spec.expiry == 7200
    assert "already a campaign" in init(status=1).stderr
    run("init d.db --items items.csv --classes a,b --budget 5 --workers-from c.db")
    assert table(run("export d.db workers").stdout)["worker"].tolist() == ["ann"]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--votes bad.csv", 1, "bad.csv, row 2"),
        ("--known bad.csv", 1, "bad.csv"),
        ("--expiry 7", 2, "7d"),
        ("--source expert", 2, "NAME=PRICE"),
        ("--source expert=$1", 2, "NAME=PRICE"),
        ("--price nan", 1, "must be a number"),
        ("--strategy best", 1, "no strategy"),
    ],
)
def test_a_failed_init_leaves_nothing(options, status, message):
    write("bad.csv", "item,worker,label", "i99,ann,a")
    assert message in init(options, status=status).stderr
    assert not Path("c.db").exists()


def test_a_sheet_is_replaced_only_when_no_answer_would_be_lost():
    init()
    run("ask c.db -n 3 -o batch.csv")
    assert "Still open from before: 3" in run("ask c.db -n 3 -o batch.csv").stderr
    fill_in("batch.csv", worker="ann")
    filled = Path("batch.csv").read_bytes()
    for line in ("ask c.db", "ask c.db --again", "audit c.db", "decide c.db", "export c.db"):
        assert "may hold answers" in run(f"{line} -o batch.csv", status=1).stderr
    number = json.loads(run("tell c.db batch.csv --json").stdout)["number"]
    assert "removed 3 votes, and refunded 3" in run(f"undo c.db {number}").stdout
    run("ask c.db -o batch.csv", status=1)
    assert (Path("batch.csv").read_bytes(), state("pending", "audit")) == (filled, [6, None])
    run("tell c.db batch.csv")
    run("ask c.db --again -o batch.csv")
    assert len(fill_in("batch.csv")) == 3


def test_no_output_replaces_the_campaign():
    run("init c.csv --items items.csv --classes a,b --budget 5")
    for verb in ("ask", "decide", "export", "audit"):
        run(f"{verb} c.csv -o c.csv", status=1)
    run("status c.csv")


def test_requests_expire_and_a_late_vote_still_counts():
    init("--expiry 0s", budget=5)
    run("ask c.db -n 5 -o batch.csv")
    assert state("pending", "available") == [0, 5]
    fill_in("batch.csv", worker="ann")
    assert "5 accepted (5 not requested)" in run("tell c.db batch.csv").stdout


def test_rows_are_shared_out_and_nobody_gets_an_item_twice():
    init("--strategy random", budget=200)
    given = []
    for _ in range(2):
        run("ask c.db -n 60 -o batch.csv --workers ann,bob")
        given += fill_in("batch.csv")[["item", "worker"]].to_numpy().tolist()
        run("tell c.db batch.csv")
    assert "Made no requests" in run("ask c.db --workers ann,bob").stderr
    assert sorted(given) == sorted([item, name] for item in TRUTH for name in ("ann", "bob"))
    assert sum(name == "ann" for _, name in given[:60]) == 30


def test_a_sheet_gives_away_neither_controls_nor_doubts():
    write("controls.csv", "item,label", *(f"i{n},{TRUTH[f'i{n}']}" for n in range(10)))
    votes = [f"i{n},w{w},{TRUTH[f'i{n}']}" for n in range(60) for w in range(9 if n < 10 else 1)]
    votes += [f"i{n},spam,{'ab'[TRUTH[f'i{n}'] == 'a']}" for n in range(10)]
    write("old.csv", "item,worker,label", *votes)
    init("--controls controls.csv --votes old.csv --control-share 0.5 --strategy random")
    assert state("doubtful_workers") == [["spam"]]
    sheet = table(run("ask c.db -n 20").stdout)
    is_control = sheet["item"].str[1:].astype(int) < 10
    assert 0 < is_control.sum() < 20
    assert list(sheet) == ["item", "x", "y", "z", "label", "worker", "avoid"]
    assert set(sheet["label"]) == {""} and not sheet["avoid"].str.contains(",").any()
    assert set(sheet["avoid"][~is_control]) == {"w0"}


def test_sources_have_their_own_prices_and_sheets():
    init(
        "--source crowd=0.1 --source expert=1 --source llm=0.01,model --strategy random", budget=10
    )
    assert "--source expert" in run("ask c.db -n 2 --source expert -o batch.csv").stderr
    assert set(fill_in("batch.csv", worker="eve")["source"]) == {"expert"}
    run("tell c.db batch.csv --source expert")
    assert state("spent", "pending") == [2, 0]
    assert "llm" not in set(table(run("ask c.db -n 9").stdout)["source"])
    assert "--source" in run("ask c.db --workers ann", status=1).stderr


def test_amendments_are_all_made_or_none():
    write("v.csv", "item,worker,label", "i1,ann,a", "i2,ann,a", "i1,bob,b")
    init()
    run("tell c.db v.csv")
    run("ask c.db -n 4")
    assert "no worker 'cy'" in run("amend c.db --correct i1 ann b --exclude cy", status=1).stderr
    assert table(run("export c.db").stdout)["response"].tolist() == ["a", "b", "a"]
    run("amend c.db --correct i1 ann b --retract i2 ann --exclude bob --release --price 2")
    votes = table(run("export c.db").stdout)[["workerID", "response", "excluded"]]
    assert votes.to_numpy().tolist() == [["ann", "b", "False"], ["bob", "b", "True"]]
    run("ask c.db -n 4")
    assert state("spent", "pending", "available") == [2, 4, 30]
    assert "v.csv" in run("undo c.db").stdout
    run("amend c.db", status=2)


def test_limits_and_targets_can_be_lifted():
    write("v.csv", "item,worker,label", *(f"{item},ann,{label}" for item, label in TRUTH.items()))
    init("--votes v.csv --max-votes 1 --target-error 0.9 --strategy random")
    assert "a whole number, or none" in run("amend c.db --max-votes 1.5", status=2).stderr
    assert state("stop") == ["exhausted"]
    run("amend c.db --max-votes none")
    assert state("stop") == ["target"]
    run("amend c.db --target-error None --target-cost 0")
    assert state("stop") == [None]
    assert Campaign.open("c.db").spec.target_cost == 0


def test_items_and_budget_are_added_together_or_not_at_all():
    init()
    assert "items.csv" in run("add c.db --budget 5 --items items.csv", status=1).stderr
    blobs(70)[0][60:].to_csv("more.csv", index=False)
    assert len(table(run("decide c.db --items more.csv").stdout)) == 10
    assert state("items", "budget") == [60, 40]
    run("add c.db --budget 5 --items more.csv")
    assert state("items", "budget") == [70, 45]


def test_exported_votes_load_as_crowd_data_and_into_a_new_campaign():
    write("items.csv", "item,text", "007,=1+1", "7,plain words")
    write("v.csv", "item,worker,label", "007,ann,a", "7,ann,b", "7,bob,a")
    write("known.csv", "item,label", "007,a", "7,b")
    init("--votes v.csv --known known.csv --features tfidf")
    run("export c.db -o all.csv")
    assert (
        Path("all.csv").read_text().startswith("workerID,taskID,response,goldLabel,taskContent\n")
    )
    dataset = load_dataset("all.csv")
    assert (len(dataset.votes), dataset.items["text"].tolist()) == (3, ["=1+1", "plain words"])
    run("export c.db campaign -o copy.db")
    assert "3 repeated" in run("tell copy.db all.csv").stdout


def test_images_are_found_from_the_file_that_listed_them(tmp_path):
    Path("more").mkdir()
    write("items.csv", "item,image,x", "1,cat.png,1")
    write("more/items.csv", "item,image,x", "2,dog.png,2")
    init()
    run("add c.db --items more/items.csv")
    assert list(map(Campaign.open("c.db").image_folder, "12")) == [tmp_path, tmp_path / "more"]


def test_an_audit_from_drawing_to_the_report():
    write("v.csv", "item,worker,label", *(f"i{n},<script>$x^,{TRUTH[f'i{n}']}" for n in range(20)))
    init("--votes v.csv --miss-cost 3", budget=0)
    assert state("next") == ["votewise audit c.db -o audit.xlsx"]
    printed = run("audit c.db -n 30").stdout
    run("audit c.db -o audit.csv")
    assert Path("audit.csv").read_text() == printed
    assert "no labels yet" in run("audit c.db audit.csv").stderr
    assert list(fill_in("audit.csv", "gold")) == ["item", "x", "y", "z", "gold"]
    shown = run("audit c.db audit.csv").stdout
    assert all(name in shown for name in ("error", "cost an item", "precision of a", "recall of b"))
    (audit,) = state("audit")
    assert (audit["waiting"], len(audit["intervals"])) == (0, 6)
    assert "--new" in run("audit c.db -n 40", status=2).stderr

    before = run("decide c.db").stdout
    run("amend c.db --retract i1 <script>$x^")
    assert run("decide c.db --audited").stdout == before != run("decide c.db").stdout
    run("report c.db")
    page = Path("report.html").read_text()
    assert "has changed since" in page and "&lt;script&gt;" in page and "<script" not in page
    assert page.count("src=") == page.count('src="data:image/svg+xml') == 4


def test_a_report_before_any_vote():
    init()
    run("report c.db -o r.html")
    assert "Nobody has voted yet" in Path("r.html").read_text()


def test_names_that_differ_only_in_case_are_pointed_out():
    init()
    write("v.csv", "item,worker,label", "i1,ann,a", "i2,Ann,b", "i3,bob,b")
    assert "'Ann' and 'ann' count as different workers" in run("tell c.db v.csv").stderr


def test_existing_votes_keep_their_sources():
    write("v.csv", "item,worker,label,source", "i1,m,a,llm", "i1,eve,a,expert", "i2,ann,b,")
    init("--source llm=0.01,model --source expert=1 --source crowd=0.1 --votes v.csv")
    assert table(run("export c.db").stdout)["source"].tolist() == ["llm", "expert", "crowd"]
    assert state("spent") == [0]


def test_a_late_sheet_still_says_which_source_a_new_worker_is_from():
    init("--source crowd=0.1 --source expert=1")
    rows = "i1,eve,a,expert", "i1,ann,b,crowd", "i2,eve,a,crowd", "i3,bob,a,", "i4,eve,c,expert"
    write("v.csv", "item,worker,label,source", *rows)
    assert "v.csv, row 6" in run("tell c.db v.csv --skip-refused").stdout
    assert state("votes", "spent") == [4, 2.2]


@pytest.mark.parametrize("own", [{}, {"label": "a", "worker": "cy"}])
def test_votes_in_columns_that_people_added_are_not_lost(own):
    init()
    run("ask c.db -n 3 -o b.csv")
    fill_in("b.csv", "ann", bob="a", **own)
    assert "Columns not read: 'ann', 'bob'" in run("tell c.db b.csv").stderr
    assert "may hold answers" in run("ask c.db -o b.csv", 1).stderr
    if not own:
        assert "6 accepted" in run("tell c.db b.csv --label ann,bob").stdout


def test_sheets_with_answers_in_the_wrong_column_are_kept():
    init()
    run("ask c.db -n 3 -o b.csv")
    fill_in("b.csv", "worker")
    run("tell c.db b.csv")
    run("ask c.db -o b.csv", 1)
    run("audit c.db -n 5 -o a.csv")
    fill_in("a.csv", "expert", gold=["a", "", "", "", ""])
    run("audit c.db a.csv")
    assert "may hold answers" in run("audit c.db -o a.csv", 1).stderr


def test_a_spent_budget_is_not_why_votes_are_not_worth_buying():
    rows = [f"{item},ann,{label}" for item, label in TRUTH.items()]
    write("v.csv", "item,worker,label", *rows)
    init("--votes v.csv --max-votes 1", budget=0)
    assert "Not worth buying. They are not expected to help." in run("status c.db").stdout
