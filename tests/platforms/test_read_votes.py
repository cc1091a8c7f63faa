import pandas as pd
import pytest
from support.files import rows, saved

from votewise import InputError, read_votes
from votewise.platforms.votes import load_votes
from votewise.tables.write import write_table

VOTES = [("a", "ann", "yes"), ("a", "bob", "no"), ("b", "bob", "yes")]
BODY = "a,ann,yes\na,bob,no\nb,bob,yes\n"
LONG = "item,worker,label\n" + BODY


@pytest.mark.parametrize(
    "content",
    [
        LONG,
        " Item ID ,Annotator,ANSWER\n" + BODY,
        "task,worker,label\n" + BODY,
        "question,worker,answer\n" + BODY,
        "workerID,taskID,response,goldLabel,taskContent\nann,a,yes,no,x\nbob,a,no,no,x\nbob,b,yes,no,y",
        "item,ann,bob\na,yes,no\nb,,yes\n",
        ",ann,bob\na,yes,no\nb,,yes\n",
        "ref,text,ann,bob,gold,majority vote\na,One,yes,no,no,no\nb,Two,,yes,yes,yes\n",
        "Timestamp,worker,a,b\n9:00,ann,yes,\n9:05,bob,no,yes\n",
    ],
)
def test_usual_layouts_need_no_options(tmp_path, content):
    votes = read_votes(saved(tmp_path, "votes.csv", content))
    assert votes.dtypes.to_dict() == {"item": "str", "worker": "str", "label": "str"}
    assert rows(votes) == VOTES


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("doc,who,says\n" + BODY, {"item": "doc", "worker": "WHO", "label": "says"}),
        ("label,item,worker\n" + BODY, {"item": "label", "worker": "item", "label": "worker"}),
        (BODY, {"item": "1", "worker": "2", "label": "3", "header": False}),
        ("item,ann,bob,cy\na,yes,no,no\nb,,yes,no\n", {"label": "ann,bob"}),
        ("item,ann,bob,cy\na,yes,no,no\nb,,yes,no\n", {"label": "ann..bob"}),
    ],
)
def test_options_name_the_columns(tmp_path, content, options):
    assert rows(read_votes(saved(tmp_path, "votes.csv", content), **options)) == VOTES


@pytest.mark.parametrize("suffix", [".tsv", ".xlsx", ".parquet", ".jsonl", ".json"])
def test_every_format_gives_the_same_text(tmp_path, suffix):
    frame = pd.DataFrame({"item": [1, 1, 2], "worker": ["007", "7", "7"], "label": [1, None, -1]})
    write_table(frame, tmp_path / f"votes{suffix}")
    assert rows(read_votes(tmp_path / f"votes{suffix}")) == [("1", "007", "1"), ("2", "7", "-1")]


@pytest.mark.parametrize(
    "document",
    [
        {"a": {"ann": "yes", "bob": "no"}, "b": {"bob": "yes"}},
        [{"id": "a", "votes": {"ann": "yes", "bob": "no"}}, {"id": "b", "votes": {"bob": "yes"}}],
        [
            {"id": i, "label": "no", "annotations": [{"id": 9, "annotator": w, "label": [label]}]}
            for i, w, label in VOTES
        ],
    ],
)
def test_json_may_keep_an_items_votes_together(tmp_path, document):
    assert rows(read_votes(saved(tmp_path, "votes.json", document))) == VOTES


def test_a_bare_grid_is_numbered(tmp_path):
    votes = read_votes(saved(tmp_path, "mace.csv", "0,0,,\n,,,\n,1,0,1\n"))
    assert ["".join(vote) for vote in rows(votes)] == ["110", "120", "321", "330", "341"]


def test_a_wide_table_with_no_ids_is_numbered(tmp_path):
    votes = read_votes(saved(tmp_path, "votes.csv", "ann,bob\nx,y\ny,y\n"))
    assert rows(votes) == [
        ("1", "ann", "x"),
        ("1", "bob", "y"),
        ("2", "ann", "y"),
        ("2", "bob", "y"),
    ]


def test_labels_have_one_spelling_and_ids_stay_as_typed(tmp_path):
    body = ["007,NA,1.0", "7,None,1", '7,null,"1"', "NA,w,Yes", "NA,v,yes ", "x,w,Yes", "x,v,NA"]
    for order in (body, body[::-1]):
        votes = read_votes(saved(tmp_path, "v.csv", "\n".join(["item,worker,label", *order])))
        assert votes["label"].value_counts().to_dict() == {"1": 3, "Yes": 3, "NA": 1}
        assert set(votes["item"]) == {"007", "7", "NA", "x"}
        assert set(votes["worker"]) == {"NA", "None", "null", "w", "v"}


def test_restyled_numbers_are_the_same_class(tmp_path):
    content = "item,worker,label\na,w,-1\nb,w,\u22121\nc,w,-1.00E+00\n"
    assert set(read_votes(saved(tmp_path, "v.csv", content))["label"]) == {"-1"}


def test_padding_and_split_accents_make_no_new_id(tmp_path):
    content = "item,worker,label\na ,Jos\u00e9,x\na,Jose\u0301,x\n"
    assert rows(read_votes(saved(tmp_path, "v.csv", content))) == [("a", "José", "x")] * 2


@pytest.mark.parametrize(
    ("content", "blanks"),
    [(LONG + "b,ann,\nc,ann, \n", 2), ("item,ann,bob\na,yes,no\nb,,yes\nc,,\n", 1)],
)
def test_an_item_with_only_blank_answers_is_reported(tmp_path, content, blanks):
    loaded = load_votes(saved(tmp_path, "votes.csv", content))
    assert rows(loaded.table) == VOTES
    assert list(loaded.table["item"].cat.categories) == ["a", "b"]
    assert (loaded.left_out, loaded.unanswered) == ({"blank": blanks}, ["c"])


def test_a_sheet_that_nobody_has_filled_in_has_no_votes(tmp_path):
    paths = [saved(tmp_path, name, "item,text,avoid,worker,label\na,One,,,\n") for name in "xy"]
    for given in (paths[0], paths):
        loaded = load_votes(given)
        assert (len(loaded.table), loaded.unanswered) == (0, ["a"])


def test_several_files_are_one_table_and_each_vote_can_be_found(tmp_path):
    first = saved(tmp_path, "1.csv", LONG + "c,ann,\n")
    second = saved(tmp_path, "2.csv", "Round 2\n\nlabel;worker;item\n;bob;c\nYES;ann;c\n")
    saved(tmp_path, "~$open.xlsx", "lock")
    saved(tmp_path, "README.md", "About")
    for given in (tmp_path, [first, str(second), first]):
        loaded = load_votes(given)
        assert rows(loaded.table) == [*VOTES, ("c", "ann", "yes")]
        assert (loaded.left_out, loaded.unanswered) == ({"blank": 2}, [])
        assert [loaded.locate(2), loaded.locate(3)] == [f"{first}, row 4", f"{second}, row 5"]


def test_a_batch_sheet_gets_its_worker_from_an_option(tmp_path):
    sheet = "item,text,avoid,worker,label\na,One,bob,,yes\nb,Two,,cy,no\n"
    ann, bob = saved(tmp_path, "ann.csv", sheet), saved(tmp_path, "bob.csv", "item,label\na,no\n")
    for path in (ann, bob):
        with pytest.raises(InputError, match=r"--worker-name.*--worker-from-filename"):
            read_votes(path)
    assert list(read_votes(ann, worker_name="di")["worker"]) == ["di", "cy"]
    assert list(read_votes(tmp_path, worker_from_filename=True)["worker"]) == ["ann", "ann", "bob"]


def test_files_of_one_name_are_different_workers(tmp_path):
    paths = [saved(tmp_path, f"{name}/batch.csv", "item,label\na,no\n") for name in ("ann", "bob")]
    assert read_votes(paths, worker_from_filename=True)["worker"].nunique() == 2


@pytest.mark.parametrize("answer", ["yes|no", "no; maybe", "yes, no", "yes\nno", "['a', 'b']"])
def test_a_multi_select_answer_is_refused_by_row(tmp_path, answer):
    with pytest.raises(InputError, match=r"votes\.csv: Row 5 has several labels") as refusal:
        read_votes(saved(tmp_path, "votes.csv", f'{LONG}c,ann,"{answer}"\n'))
    assert repr(answer) in str(refusal.value)


@pytest.mark.parametrize("answer", ["yes, mostly", "[unclear]", "{}{"])
def test_punctuation_in_a_label_is_no_list(tmp_path, answer):
    votes = read_votes(saved(tmp_path, "votes.csv", f'{LONG}c,ann,"{answer}"\n'))
    assert votes["label"].iloc[-1] == answer


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,worker,answer,rating\na,w,x,1\n", "'answer', 'rating'.*--label"),
        ("task,worker,response,label\na,w,x,y\n", "'response', 'label'.*--label"),
        ("item,worker,label,Label\na,w,x,y\n", "'label', 'Label'.*--label"),
        ("item_id,task_id,worker,label\na,b,w,x\n", "'item_id', 'task_id'.*--item"),
        ("id,text,worker,label\n1,t,v,x\n2,t,w,x\n", "'id', 'text'.*--item"),
        ("item,rater,coder,label\na,v,w,x\n", "'rater', 'coder'.*--worker"),
        ("item,person,label\n" + BODY, "'item', 'person', 'label'.*--worker"),
        ("doc,who,says\n" + BODY, "'doc', 'who', 'says'.*--item"),
        ("a,yes,no\nb,no,no\nc,yes,yes\n", "--no-header"),
        ("item,ann,bob,cy\na,x,x,x\nb,y,y,p\nc,z,z,q\n", "'cy' shares few answers"),
        ("1,1,0\n1,2,1\n2,1,1\n2,2,0\n", "--no-header"),
        ("item,ann,bob,cy\na,x,x,Y\nb,z,z,N\n", "'cy' shares few answers"),
        ("item,worker1,label1,worker2,label2\na,v,x,w,x\nb,w,y,v,y\n", "--label"),
        (LONG + ",ann,yes\n", "Row 5 has a vote but no item"),
        (LONG + "c,,yes\n", "Row 5 has a vote but no worker"),
        (LONG + "1.23457E+17,ann,yes\n", r"Row 5 has the id '1.23457E\+17'"),
    ],
)
def test_what_is_unclear_is_refused_with_the_remedy(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read_votes(saved(tmp_path, "votes.csv", content))


def test_a_wrong_option_lists_the_columns(tmp_path):
    with pytest.raises(InputError, match=r"no column 'vote' for --label.*'item', 'worker'"):
        read_votes(saved(tmp_path, "votes.csv", LONG), label="vote")


def test_the_votes_that_a_campaign_excluded_are_left_out(tmp_path):
    path = tmp_path / "export.csv"
    path.write_text("workerID,taskID,response,excluded\nann,a,yes,False\nbob,a,no,True\n")
    loaded = load_votes(path)
    assert loaded.table["worker"].tolist() == ["ann"]
    assert loaded.left_out == {"excluded": 1}


def test_columns_added_to_a_batch_are_read_when_named(tmp_path):
    (path := tmp_path / "batch.csv").write_text("item,text,label,worker,ann,bob\na,Hm,,,yes,no\n")
    votes = read_votes(path, label="ann,bob")
    assert votes.to_numpy().tolist() == [["a", "ann", "yes"], ["a", "bob", "no"]]


def test_a_frame_is_not_taken_for_a_list_of_paths():
    with pytest.raises(InputError, match="Give the path"):
        read_votes(pd.DataFrame({"item": ["a"]}))
