import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """Published crowd data. Most of it has no licence, so it is not part of the project."""
    beside = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("VOTEWISE_TEST_DATA", beside))
    if not folder.is_dir():
        pytest.skip("needs the published crowd data; set VOTEWISE_TEST_DATA to its folder")
    return folder
