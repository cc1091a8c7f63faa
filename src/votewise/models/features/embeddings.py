"""Sentence embeddings, kept on disk so that each text is embedded once."""

import hashlib
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np

from votewise.core.arrays import Floats
from votewise.core.errors import VotewiseError
from votewise.models.features.encoder import Encoder

_TEXTS_PER_SAVE = 100


def embed(text: list[str], model: str) -> Floats:
    from tqdm import tqdm

    encoder = Encoder(model)
    keys = [hashlib.sha256(one.encode(errors="replace")).digest() for one in text]
    distinct = dict(zip(keys, text, strict=True))
    with closing(_open_cache(encoder.fingerprint)) as cache:
        query = "SELECT vector FROM vectors WHERE text = ?"
        found = {key: row[0] for key in distinct for row in cache.execute(query, [key])}
        missing = [key for key in distinct if key not in found]
        with tqdm(total=len(missing), desc="Embedding", unit="text", delay=1, leave=False) as bar:
            for start in range(0, len(missing), _TEXTS_PER_SAVE):
                batch = missing[start : start + _TEXTS_PER_SAVE]
                vectors = encoder.encode([distinct[key] for key in batch])
                new = {key: vector.tobytes() for key, vector in zip(batch, vectors, strict=True)}
                with cache:
                    cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
                found |= new
                bar.update(len(batch))
    return np.stack([np.frombuffer(found[key], np.float32) for key in keys])


def _open_cache(fingerprint: str) -> sqlite3.Connection:
    from platformdirs import user_cache_dir

    folder = Path(os.environ.get("VOTEWISE_CACHE") or user_cache_dir("votewise")) / "embeddings"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        cache = sqlite3.connect(folder / f"{fingerprint}.sqlite", timeout=60)
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB)")
    except (OSError, sqlite3.Error) as error:
        raise VotewiseError(
            f"Embeddings cannot be kept in {folder}: {error}. "
            "Delete that folder, or set VOTEWISE_CACHE to another."
        ) from error
    return cache
