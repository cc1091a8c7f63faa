import pytest
from support.databases import DATABASES, vacant


@pytest.fixture(params=DATABASES)
def store(request, tmp_path):
    with vacant(request.param, tmp_path) as place:
        yield place
