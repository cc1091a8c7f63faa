"""The exports that are recognised."""

import pandas as pd

from votewise.platforms.exports import (
    appen,
    argilla,
    label_studio,
    mturk,
    prodigy,
    qualtrics,
    toloka,
    zooniverse,
)
from votewise.platforms.exports.export import Export

EXPORTS = [
    mturk.BATCH,
    appen.FULL_REPORT,
    appen.JSON_REPORT,
    toloka.RESULTS,
    toloka.ASSIGNMENTS,
    label_studio.FULL,
    label_studio.COMPLETIONS,
    label_studio.FLAT,
    argilla.NESTED,
    argilla.FLATTENED,
    prodigy.DATASET,
    zooniverse.CLASSIFICATIONS,
    qualtrics.SURVEY,
]


def export_of(table: pd.DataFrame) -> Export | None:
    return next((export for export in EXPORTS if export.matches(table)), None)
