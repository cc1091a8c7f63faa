"""The datasets that can be had by name: their sources, credits and terms, and their download."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import pooch

from votewise.core.errors import InputError, VotewiseError

_HOST = "https://raw.githubusercontent.com"
_PAPER_FOLDER = (
    "burcusayin/ActiveLearningOverCrowdsourcedData/4b07c51326a36cfe6e26ba63502bb5fd039cc998/data"
)
_NO_LICENCE = "No licence is stated; cite those who collected it."
_CRISIS_TERMS = (
    "The data belongs to QCRI (crisisnlp.qcri.org). Its terms allow research on humanitarian "
    "computing only, and require that you keep the contents confidential."
)


class TermsNotAcceptedError(InputError):
    """The dataset is only downloaded for a user who accepts its terms."""

    def __init__(self, name: str, terms: str) -> None:
        super().__init__(
            f"{name} is not downloaded until you accept its terms. {terms} "
            "To accept them, add --accept-terms (in Python, accept_terms=True)."
        )
        self.terms = terms


@dataclass(frozen=True)
class Published:
    """One of the paper's files. Ratings of `positive_from` and over stand for the class 1."""

    name: str
    summary: str
    credit: str
    stem: str
    sha256: str
    paper_rounds: int
    terms: str = _NO_LICENCE
    positive_from: int | None = None

    @property
    def file(self) -> str:
        return f"{self.stem}_cleaned_stem.csv"

    @property
    def restricted(self) -> bool:
        return self.terms == _CRISIS_TERMS

    def fetch(self, accept_terms: bool = False) -> Path:
        if self.restricted and not (accept_terms or (data_folder() / self.file).exists()):
            raise TermsNotAcceptedError(self.name, self.terms)
        return download(f"{_PAPER_FOLDER}/{self.file}", self.file, self.sha256)


def data_folder() -> Path:
    return Path(os.environ.get("VOTEWISE_DATA") or pooch.os_cache("votewise") / "data").expanduser()


def _sha256(path: Path) -> str:
    return pooch.file_hash(str(path))


def recognise(path: Path) -> Published | None:
    """The dataset that a file is, by its published name or, if renamed, by its checksum."""
    checksum = _sha256(path)
    return next(
        (p for p in PUBLISHED.values() if p.file == path.name or p.sha256 == checksum), None
    )


def download(
    address: str, file: str, expected: str, checksum: Callable[[Path], str] = _sha256
) -> Path:
    """The checked local copy of a file at a pinned `owner/repository/commit/path` on GitHub."""
    path = data_folder() / file
    if path.exists():
        # It is not replaced: it may be the user's own work.
        if not _matches(path, expected, checksum):
            raise InputError(
                f"{path} is not the published file: its checksum differs. Move it away to have "
                "it downloaded again, or pass its path in place of the dataset's name."
            )
        return path
    url = f"{os.environ.get('VOTEWISE_MIRROR', _HOST).rstrip('/')}/{quote(address)}"
    pooch.get_logger().info("Downloading %s", url)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch) / path.name
            pooch.HTTPDownloader()(url, str(draft), None)
            if not _matches(draft, expected, checksum):
                raise OSError("its checksum is not that of the published file")
            draft.replace(path)
    except OSError as error:
        raise VotewiseError(
            f"Could not download {url}: {error}\nIf you have the file, set VOTEWISE_DATA to its "
            f"folder or save it as {path}."
        ) from error
    return path


def _matches(path: Path, expected: str, checksum: Callable[[Path], str]) -> bool:
    try:
        return checksum(path) == expected
    except ValueError:
        # A checksum of the content has to parse the file first.
        return False


PUBLISHED = {
    dataset.name: dataset
    for dataset in (
        Published(
            "rte",
            "Does the text imply the hypothesis? 800 items",
            "Snow et al. 2008",
            "rte_transformed_dataset",
            "9340ae5607c085a948ac2115b6b4300d37b4e035e46bcd1420e5a7342ab996bd",
            paper_rounds=40,
        ),
        Published(
            "emotion",
            "Is the headline angry? 100 items",
            "Snow et al. 2008",
            "emotion_anger_transformed_dataset",
            "9be2415ccfb001285ad8b452424b7ff6677013947cc1e07a09cc6637aaf7997b",
            paper_rounds=5,
            positive_from=50,
        ),
        Published(
            "amazon-1",
            "Is the review about a book? 996 items",
            "Krivosheev et al. 2018",
            "1k_amazon_reviews_is_book",
            "a9e973253e6a383fe49f9613ab10f7b76a7dd779924a260c0d188061be209b79",
            paper_rounds=50,
        ),
        Published(
            "amazon-2",
            "Is the review negative? 996 items",
            "Krivosheev et al. 2018",
            "1k_amazon_reviews_is_negative",
            "ea0e5a376899b84c0028e57791005b695b67f7cac41caa094bdb2cb6ae5f6cd6",
            paper_rounds=50,
        ),
        Published(
            "exergame",
            "Does the study use an exercise game? 93 items",
            "Sayin et al. 2021",
            "exergame_dataset",
            "f1f6301464a868769d2cc7d1e93f848971e1a670eccfbe9f324a0bbe75a9d564",
            paper_rounds=5,
        ),
        Published(
            "crisis-1",
            "Is the tweet's author an eyewitness? 1,948 items",
            "Imran et al. 2013",
            "crisis1_author_of_tweet_transformed_dataset",
            "59d928c270cc67582b0dbc5f6db7b726f8b94bf25373f397063b949c8ee0ac41",
            paper_rounds=90,
            terms=_CRISIS_TERMS,
        ),
        Published(
            "crisis-2",
            "What type of message is the tweet? 1,948 items",
            "Imran et al. 2013",
            "crisis1_type_of_message_transformed_dataset",
            "fad7668d71813eb0ed8ebca177973e3dde45558745b5ef174f97ffe51fdcf7e0",
            paper_rounds=90,
            terms=_CRISIS_TERMS,
        ),
        Published(
            "crisis-3",
            "Is the hurricane tweet informative? 949 items",
            "Imran et al. 2013",
            "crisis2_determine_type_of_hurricane_related_tweet",
            "0e9c876e750e35c99c4d35d5da861ea4a8a417e9d03a6b1f71f95488f6c10d06",
            paper_rounds=50,
            terms=_CRISIS_TERMS,
        ),
    )
}
