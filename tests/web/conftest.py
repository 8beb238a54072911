import pytest

from tests.support import some_reports
from tests.web.serving import served


@pytest.fixture(scope="module")
def server(module_desk):
    """Token sign-in on 300 labelled reports, on each engine."""
    module_desk.index(some_reports(300), "--label", "category")
    with served(module_desk) as running:
        yield running
