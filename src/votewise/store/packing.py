"""Attachments as bytes: Parquet for a table, npz for matrices. Neither can carry code."""

import io
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from votewise.campaign.ledger import Attachment
from votewise.core.arrays import Matrix

_CSR_PARTS = ("data", "indices", "indptr", "shape")


def packed(attachment: Attachment) -> memoryview:
    buffer = io.BytesIO()
    if isinstance(attachment, pd.DataFrame):
        attachment.to_parquet(buffer, index=False, compression="zstd", write_page_checksum=True)
    else:
        np.savez(buffer, allow_pickle=False, **_arrays(attachment))
    return buffer.getbuffer()


def unpacked(data: memoryview) -> Attachment:
    stream = pa.BufferReader(data)  # BytesIO would copy it
    if data[:4] == b"PAR1":
        return pd.read_parquet(stream, page_checksum_verification=True)
    parts: dict[str, dict[str, Any]] = {}
    with np.lib.npyio.NpzFile(stream, allow_pickle=False) as archive:
        for key in archive.files:
            name, _, part = key.rpartition("/")
            parts.setdefault(name, {})[part] = archive[key]
    return {name: _matrix(arrays) for name, arrays in parts.items()}


def _arrays(matrices: dict[str, Matrix]) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for name, matrix in matrices.items():
        if sparse.issparse(matrix):
            rows = matrix.tocsr()
            arrays |= {f"{name}/{part}": getattr(rows, part) for part in _CSR_PARTS}
        else:
            arrays[f"{name}/dense"] = matrix
    return arrays


def _matrix(arrays: dict[str, Any]) -> Matrix:
    if "dense" in arrays:
        return arrays["dense"]
    *contents, shape = (arrays[part] for part in _CSR_PARTS)
    matrix = sparse.csr_array(tuple(contents), shape=tuple(shape))
    # SciPy's compiled code trusts the indices.
    matrix.check_format(full_check=True)
    return matrix
