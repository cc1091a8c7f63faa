import click
from click.testing import CliRunner
from support.files import saved

from votewise.cli._reading import class_names, reading_options, reading_summary
from votewise.platforms.votes import load_votes


@click.command()
@click.argument("path")
@reading_options
def summarise(path, reading):
    click.echo(reading_summary(load_votes(path, **reading)))


def test_the_summary_says_what_was_read_and_left_out(tmp_path):
    path = saved(tmp_path, "ann.csv", "item,says\na,yes\nb,\n")
    result = CliRunner().invoke(summarise, [str(path), "--label", "says", "--worker-from-filename"])
    assert result.output.splitlines() == [
        f"Read 1 vote on 1 item by 1 worker from {path}.",
        "Table: worker from the file's name; label from says.",
        "Answers left out: 1 blank.",
        "1 item had only blank answers.",
    ]


def test_columns_go_by_number_without_a_header(tmp_path):
    path = saved(tmp_path, "votes.csv", "a,ann,yes\nb,bob,no\n")
    options = ["--no-header", "--item", "1", "--worker", "2", "--label", "3"]
    assert CliRunner().invoke(summarise, [str(path), *options]).output.startswith("Read 2 votes")


def test_a_quoted_class_may_hold_a_comma():
    assert class_names('no , "yes, clearly"') == ["no", "yes, clearly"]
