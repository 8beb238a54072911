import pytest

from indexer.sources.choosing import choose_columns
from indexer.sources.files import read_file
from indexer.sources.reports import to_reports
from indexer.sources.settings import Columns


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads text, bytes or a path with the named columns, or else with those that are chosen."""
    export = tmp_path_factory.mktemp("exports") / "export.csv"

    def read(content, time_zone="UTC", known_kinds=None, **settings):
        path = content
        if isinstance(content, str | bytes):
            path = export
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        columns = Columns(**settings)
        table = read_file(path, columns)
        return to_reports(
            table, columns if columns.names() else choose_columns(table), time_zone, known_kinds or {}
        )

    return read
