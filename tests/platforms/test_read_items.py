import pandas as pd
import pytest
from support.files import rows, saved

from votewise import InputError
from votewise.platforms.items import read_items, read_labels

ONE, TWO = "The first of two texts", "And here is the second"


def test_columns_get_their_names_and_types(tmp_path):
    content = " ID ,Gold,TEXT,price,zip,shop\n007,1.0,NA,1.5,01234,north\n7,1,,n/a,99999,None\n"
    items = read_items(saved(tmp_path, "items.csv", content))
    assert list(items) == ["item", "gold", "text", "price", "zip", "shop"]
    assert rows(items) == [
        ("007", "1", "NA", 1.5, "01234", "north"),
        ("7", "1", "", None, "99999", "None"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "item,x,n\na,-1234.5,1200\nb,0.25,7\n",
        "item;x;n\na;-1234,5;1200\nb;0,25;7\n",
        "item;x;n\na;-1.234,5;1.200\nb;0,25;7\n",
        "item;x;n\na;\u22121 234,5;1\u00a0200\nb;0,25;7\n",
        'item,x,n\na,"($1,234.50)","1,200"\nb,$0.25,7\n',
        ",item,x,n\n0,a,-1.2345e3,1200\n1,b,.25,7.0\n",
    ],
)
def test_numbers_as_people_type_them(tmp_path, content):
    assert rows(read_items(saved(tmp_path, "i.csv", content))) == [
        ("a", -1234.5, 1200),
        ("b", 0.25, 7),
    ]


@pytest.mark.parametrize(
    "content",
    [
        f"text\n{ONE}\n{TWO}\n",
        f"{ONE}\n{TWO}\n",
        f"1,{ONE}\n2,{TWO}\n",
        f",Headline\n1,{ONE}\n2,{TWO}\n",
        f"tweet_id,tweet\n1,{ONE}\n2,{TWO}\n",
    ],
)
def test_ids_and_text_are_found_or_made(tmp_path, content):
    items = read_items(saved(tmp_path, "items.csv", content))
    assert items.to_dict("list") == {"item": ["1", "2"], "text": [ONE, TWO]}


def test_measurements_with_no_header_lose_no_row(tmp_path):
    items = read_items(saved(tmp_path, "items.csv", "0.5,1.5\n2.5,3.5\n"))
    assert rows(items) == [("1", 0.5, 1.5), ("2", 2.5, 3.5)]


def test_options_name_the_id_and_join_texts(tmp_path):
    path = saved(tmp_path, "items.csv", "ref,item,title,body\nr1,hat,Red,\nr2,hat,Blue,Wool\n")
    items = read_items(path, item="ref", text="title,body")
    assert items.to_dict("list") == {
        "item": ["r1", "r2"],
        "item (2)": ["hat", "hat"],
        "text": ["Red", "Blue\nWool"],
    }


def test_an_empty_column_is_no_feature(tmp_path):
    assert list(read_items(saved(tmp_path, "i.csv", "item,x,notes\na,1,\n"))) == ["item", "x"]


def test_json_items_keep_numbers(tmp_path):
    records = [{"id": 1, "text": "a", "x": 0.5}, {"id": 2, "text": "b"}]
    assert rows(read_items(saved(tmp_path, "i.jsonl", records))) == [
        ("1", "a", 0.5),
        ("2", "b", None),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,text\na,x\n\nb,y\na,z\n", "Row 5 repeats the item 'a' of row 2"),
        ("item,text\na,x\n,y\n", "Row 3 has no item id"),
        ("doc_id,post_id,text\na,b,x\n", "'doc_id', 'post_id'.*--item"),
        (
            "item,x\n" + "".join(f"{n},{n}.5\n" for n in range(20)) + "z,about 3\n",
            "Row 22.*about 3",
        ),
    ],
)
def test_bad_items_are_refused_by_row(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"items\.csv: .*{message}"):
        read_items(saved(tmp_path, "items.csv", content))


@pytest.mark.parametrize("header", ["item,label", "ID,Gold", "ref,truth", "item,is_spam"])
def test_known_labels(tmp_path, header):
    path = saved(tmp_path, "gold.csv", f"{header}\n007,Yes\n7,\n8,no\n007,Yes\n")
    assert read_labels(path).to_dict("list") == {"item": ["007", "8"], "label": ["Yes", "no"]}


def test_an_item_has_one_known_label(tmp_path):
    with pytest.raises(InputError, match="Row 3 gives another label to the item 'a' of row 2"):
        read_labels(saved(tmp_path, "gold.csv", "item,label\na,x\na,y\n"))


def test_vectors_are_numbers_and_never_text(tmp_path):
    table = pd.DataFrame({"item": ["a", "b"], "vector": [[0.5, 1.5], [2.5, 3.5]]})
    table.to_parquet(path := tmp_path / "items.parquet")
    assert read_items(path).iloc[1].to_dict() == {"item": "b", "vector 0": 2.5, "vector 1": 3.5}
    table.assign(text="Fine").to_parquet(path)
    assert list(read_items(path)) == ["item", "text"]
