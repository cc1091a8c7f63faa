"""Sets of votes with gold but no item contents, on which aggregators are usually compared.

Li, Rubinstein and Cohn 2019 brought them into one format: a folder with label.csv and truth.csv.
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from votewise.simulation.published import download

_FOLDER = "yuan-li/truth-inference-at-scale/621789b2d57324d3559dc973b2613d2296d73f55/data"


@dataclass(frozen=True)
class VoteSet:
    """`votes` and `gold` are the `content_checksum` of the two files."""

    name: str
    summary: str
    folder: str
    votes: str
    gold: str
    credit: str = "As gathered by Li, Rubinstein and Cohn 2019, who cite those who collected it"
    terms: str = "The collection is MIT-licensed; each set keeps its own terms"

    def fetch(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The items with their gold, blank where there is none, and the votes."""
        votes, truth = (
            _read(
                download(
                    f"{_FOLDER}/{self.folder}/{file}",
                    f"{self.name}/{file}",
                    expected,
                    content_checksum,
                )
            )
            for file, expected in (("label.csv", self.votes), ("truth.csv", self.gold))
        )
        items = votes[["item"]].drop_duplicates().merge(truth, how="left", on="item")
        return items.rename(columns={"truth": "gold"}), votes


def content_checksum(path: Path) -> str:
    """SHA-256 of what a file says, whatever its rows' order and repeats and its workers' ids."""
    table = _read(path)
    workers = table.pop("worker") if "worker" in table else pd.Series("", table.index)
    answers = table.iloc[:, 0].str.cat(table.iloc[:, 1:], sep=",", na_rep="")
    by_worker = sorted(" ".join(sorted(given)) for _, given in answers.groupby(workers))
    return hashlib.sha256("\n".join([*table.columns, *by_worker]).encode()).hexdigest()


def _read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype="str").drop_duplicates()


VOTE_SETS = {
    entry.name: entry
    for entry in (
        VoteSet(
            "adult",
            "Adult content of websites, votes only; 11,040 items, 333 with gold",
            "crowd_truth_inference/s5_AdultContent",
            "c495e76380e5619127896fa5aafc1989650ac5beec1acb07c5ae037d9164f904",
            "8ee5cff46ffae8fab34ab06a7bd6b3b6d019b1f24fd1646a3265f119de341e87",
        ),
        VoteSet(
            "bird",
            "Two kinds of blue bird, votes only; 108 items",
            "SpectralMethodsMeetEM/bluebird",
            "d842698922430555d225448b98c088ec5843bb42e26a1452da90da9c2e240f13",
            "0e89b235d22ead6e2fe13bfa156f42309113c043a8b717732694bf77ab293557",
        ),
        VoteSet(
            "cf_amt",
            "Sentiment of weather tweets, votes only; 300 items",
            "active-crowd-toolkit/CF_amt",
            "a1e7b43afabd8510d18a46207cd5d0291da76f246ffec47c82fbc223c77b2bd4",
            "1372e3165134eb941e659ef747b2376533498db874dd337536b7ef5829f56277",
        ),
        VoteSet(
            "dog",
            "Dog breeds, votes only; 807 items",
            "SpectralMethodsMeetEM/dog",
            "0646a78f6e394eba8cd20ae413364233b6122ab58d541f2cf6beaa97269b9c52",
            "d12f8f277dbcc63bb219ac0741dbfdde7fd31e66d656b41499cb13d382c4e0e1",
        ),
        VoteSet(
            "face",
            "Sentiment of faces, votes only; 584 items",
            "crowd_truth_inference/s4_Face Sentiment Identification",
            "140c0c0fabfd1f8a2ebb3b6d8ffc77a54e66ae4831007531b0a1c7b861d703d6",
            "f28d1fae6f1a6dcb1ee9ae34d936c620ef9f5795f0b46777ed609282f28b80b0",
        ),
        VoteSet(
            "ms",
            "Music genres, votes only; 700 items",
            "active-crowd-toolkit/MS",
            "b1e7bb6a241edfa4807251ff2c2388385d7f9fc18a34aded943aa4a8742764a1",
            "6badca178a600cde1207fb4ca02748d7a5764b676bc7c91aba3e291fc2bab5dc",
        ),
        VoteSet(
            "rte-votes",
            "Textual entailment, votes only; 800 items",
            "SpectralMethodsMeetEM/rte",
            "b91035d160667cbef25e538697a5f6161ea2e8f473929b62a17b25dc3271de45",
            "3ee550b2c215b0513d28cd16c8b1439ded5be593d4d6c2168ab9d4aa398479fe",
        ),
        VoteSet(
            "sp",
            "Polarity of film reviews, votes only; 4,999 items",
            "active-crowd-toolkit/SP",
            "f4863abaa2552f26993c2ec265d178d1e198e0de3d70eec5be4a2f9bb244abc2",
            "f19b5a115755d8bcb1585ab83c2ebaa466ca154407dd8c19b464703d797e361d",
        ),
        VoteSet(
            "trec",
            "Relevance of documents, votes only; 19,033 items, 2,275 with gold",
            "SpectralMethodsMeetEM/trec",
            "5c63247e6855d87914498d84da5f187e6c3ecce325078555e172006c5038e26e",
            "165ab0d6481040d8eb9bbc58f56313df4fb0e37d34e40f24b6a6025f1d4e9bd7",
        ),
        VoteSet(
            "web",
            "Relevance of search results, votes only; 2,665 items, 2,653 with gold",
            "SpectralMethodsMeetEM/web",
            "45403da299e2ba696ef90e89f36fd50280a258f23ed84c1b93296b96bfcd49fe",
            "0f2d1f7e85ba687c9f195f92a4f2bae58389f79d3b02bee053fbba1fc9d4e283",
        ),
        VoteSet(
            "zc_all",
            "Entity links (ZenCrowd), votes only; 2,040 items",
            "active-crowd-toolkit/ZenCrowd_all",
            "2a48c42ece5fffee013e09797621cfbddd70f81a13dafbfebb16df0f3a897794",
            "da22714c256e54fb751c5b57325306751f95007f6c007168d86f7bd45b3263cd",
        ),
    )
}
