"""TF-IDF of words and of characters."""

from typing import Any

import numpy as np
from scipy import sparse

from votewise.core.arrays import Matrix

_MOST_TERMS = 100_000


def words(text: list[str]) -> Matrix:
    return _tfidf(text, ngram_range=(1, 2), min_df=2, max_features=_MOST_TERMS)


def characters(text: list[str]) -> Matrix:
    return _tfidf(text, analyzer="char_wb", ngram_range=(3, 5), min_df=2, max_features=_MOST_TERMS)


def paper_words(text: list[str]) -> Matrix:
    """The features of Sayin et al. 2021."""
    return _tfidf(text, ngram_range=(1, 3), min_df=3, lowercase=False)


def _tfidf(text: list[str], **settings: Any) -> Matrix:
    """It has no columns if no term is common enough, as in a tiny pool."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    if "analyzer" not in settings:
        settings["token_pattern"] = r"\w+"
    vectorizer = TfidfVectorizer(
        sublinear_tf=True, strip_accents="unicode", dtype=np.float32, **settings
    )
    try:
        return sparse.csr_matrix(vectorizer.fit_transform(text))
    except ValueError:
        return sparse.csr_matrix((len(text), 0), dtype=np.float32)
