import pytest

import sqlmine


@pytest.fixture
def db():
    with sqlmine.connect() as database:
        yield database
