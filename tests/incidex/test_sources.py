"""Databases, indices and drop folders, from the settings to the index."""

import os
import time
from datetime import date

import pytest
from sqlalchemy import create_engine, text

from incidex.runs.indexing import IndexJob, IndexRequest
from indexer.site.progress import Progress
from indexer.sources.files import read_file
from queries.search.selection import Selected, Selection
from tests.support import some_reports

COLUMNS = 'columns = { id = "id", date = "written", text = ["story"] }'


@pytest.fixture(params=["sqlite", "postgresql"])
def sql(request, any_desk):
    """Runs statements on a table that is the source `ward`."""
    url = f"sqlite:///{any_desk.folder / 'reports.db'}"
    if request.param == "postgresql" and not (url := os.environ.get("INCIDEX_TEST_POSTGRES")):
        pytest.skip("needs a PostgreSQL server in INCIDEX_TEST_POSTGRES")
    database, table = create_engine(url), any_desk.alias

    def run(statement):
        with database.begin() as connection:
            connection.execute(text(statement.replace("REPORTS", table)))

    run("create table REPORTS (id integer, written timestamp, story text, patient text)")
    place = database.url._replace(password=None).render_as_string()
    any_desk.environment = {"INCIDEX_SOURCE_WARD_PASSWORD": database.url.password or ""}
    any_desk.configure(f'[sources.ward]\ndatabase = "{place}"\ntable = "{table}"\n{COLUMNS}')
    yield run
    run("drop table if exists REPORTS")
    database.dispose()


def insert(sql, *numbers):
    rows = ", ".join(f"({number}, '2026-03-01 09:00:00', 'fell from bed', 'private')" for number in numbers)
    sql(f"insert into REPORTS values {rows}")


def test_rows_of_the_same_second_all_arrive(any_desk, sql):
    insert(sql, 7)
    any_desk.run("index")
    insert(sql, 6, 8)
    any_desk.run("index")
    assert set(any_desk.documents()) == {"ward:6", "ward:7", "ward:8"}


def test_edits_and_deletions_reach_the_index(any_desk, sql):
    insert(sql, 1, 2, 3)
    any_desk.run("index")
    sql("delete from REPORTS where id = 2")
    sql("update REPORTS set story = 'wrong dose' where id = 3")
    any_desk.run("index")
    assert (any_desk.match("bed"), any_desk.match("dose")) == ({"ward:1"}, {"ward:3"})


def test_a_source_that_lost_much_or_cannot_be_read_deletes_nothing(any_desk, sql):
    insert(sql, *range(40))
    any_desk.run("index")
    for loss in ["delete from REPORTS where id >= 20", "delete from REPORTS", "drop table REPORTS"]:
        sql(loss)
        assert any_desk.attempt("index").status != 0
        assert len(any_desk.documents()) == 40
    assert any_desk.json("status")["runs"]["last_error"]


def test_a_source_that_lost_many_texts_changes_nothing_unless_forced(any_desk, sql):
    insert(sql, *range(40))
    any_desk.run("index")
    sql("update REPORTS set story = null where id < 3")
    assert "3 reports have no text any more" in " ".join(any_desk.json("index")["notes"])
    assert len(any_desk.match("bed")) == 37
    for loss in ["update REPORTS set story = ' ' where id >= 20", "update REPORTS set story = null"]:
        sql(loss)
        assert "suddenly have no text" in any_desk.attempt("index").err
        assert len(any_desk.match("bed")) == 37
    sql("update REPORTS set story = 'fell from bed' where id < 5")
    any_desk.run("index", "--force")
    any_desk.run("index")
    assert (len(any_desk.documents()), len(any_desk.match("bed"))) == (40, 5)


def test_status_tells_an_error_that_is_over_from_one_that_lasts(any_desk, sql):
    insert(sql, 1)
    any_desk.run("index")
    sql("delete from REPORTS")
    assert any_desk.attempt("index").status != 0
    assert "before the last sync" not in any_desk.attempt("status").out
    insert(sql, 1)
    any_desk.run("index")
    assert "before the last sync: Nothing was deleted" in any_desk.attempt("status").out


def test_a_large_deletion_can_be_forced(any_desk, sql):
    insert(sql, *range(40))
    any_desk.run("index")
    sql("delete from REPORTS where id >= 20")
    assert "--force" in any_desk.attempt("index").err
    assert any_desk.json("index", "--force")["reports"] == 20


def test_equal_ids_in_two_sources_do_not_collide_and_one_failure_stops_no_other(any_desk, sql):
    insert(sql, 1)
    any_desk.index(["from the file"])
    any_desk.run("index")
    assert {key: (d["source"], d["id"]) for key, d in any_desk.documents().items()} == {
        "1": ("default", "1"),
        "ward:1": ("ward", "1"),
    }
    (any_desk.folder / "reports.csv").unlink()
    insert(sql, 2)
    assert "reports.csv" in any_desk.attempt("index").err
    assert set(any_desk.documents()) == {"1", "ward:1", "ward:2"}


def test_a_file_cannot_overwrite_a_named_sources_report(any_desk, sql):
    insert(sql, 1)
    any_desk.run("index")
    before = any_desk.documents()
    file = any_desk.write([{"id": "ward:1", "text": "another report"}])
    assert "could overwrite" in any_desk.attempt("index", file, "--id", "id", "--text", "text").err
    assert any_desk.documents() == before


def test_an_index_as_the_source(desk):
    theirs, client = f"{desk.alias}-theirs", desk.engine.client
    for number, story in enumerate(["fell from bed", "wrong dose", "pump alarm"]):
        document = {"incident": {"story": story}, "written": "2026-03-01T09:00:00Z", "patient": "private"}
        client.request("PUT", f"/{theirs}/_doc/{number}", document, refresh="true")
    desk.configure(
        f'[sources.app]\nindex = "{theirs}"\ncolumns = {{ date = "written", text = ["incident.story"] }}'
    )
    desk.run("index")
    client.request("DELETE", f"/{theirs}/_doc/0", refresh="true")
    client.request("POST", f"/{theirs}/_update/1", {"doc": {"incident": {"story": "late"}}}, refresh="true")
    desk.run("index")
    assert {key: d["text"] for key, d in desk.documents().items()} == {"app:1": "late", "app:2": "pump alarm"}


def test_a_drop_folder_takes_the_newest_version_and_lets_a_fresh_file_wait(any_desk, monkeypatch):
    monkeypatch.setattr("indexer.sync.intake.SETTLE_SECONDS", 1800)
    (any_desk.folder / "drop").mkdir()

    def drop(rows, name, age):
        os.utime(any_desk.folder / any_desk.write(rows, f"drop/{name}"), (time.time() - age,) * 2)

    rows = some_reports(20)
    drop(rows, "z.csv", 7200)
    drop([rows[0] | {"text": "corrected"}], "a.csv", 3600)
    any_desk.configure('[sources.drop]\npath = "drop"\ncolumns = { id = "id", text = ["text"] }')
    any_desk.run("index")
    any_desk.write(some_reports(5, first=21), "drop/still-writing.csv")
    assert any_desk.json("index")["reports"] == 20
    assert any_desk.match("corrected") == {"drop:1"}


def test_the_last_file_does_not_undo_an_upload_until_it_changes(any_desk):
    any_desk.index(["first"])
    table = read_file(any_desk.folder / any_desk.write(["corrected"], "upload.csv"))
    upload = IndexRequest(columns={"id": "id", "text": ["text"]}, table=table)
    IndexJob(any_desk.folder, upload, Progress()).run()
    (any_desk.folder / "upload.csv").unlink()
    any_desk.run("index")
    assert any_desk.match("corrected") == {"1"}
    any_desk.write(["newer"])
    any_desk.run("index")
    assert any_desk.match("newer") == {"1"}


@pytest.mark.parametrize("zone", ["America/New_York", "Europe/Amsterdam"])
def test_days_are_those_of_the_sites_time_zone(any_desk, zone):
    (any_desk.folder / "incidex.toml").write_text(f'time_zone = "{zone}"')
    dates = ["2026-02-28 23:30", "2026-03-01", "2026-03-01 00:30", "2026-03-01 23:30", "2026-03-02"]
    any_desk.index([{"id": str(n), "text": "fell", "date": written} for n, written in enumerate(dates)])
    day = Selected(any_desk.site().live(), Selection(since=date(2026, 3, 1), until=date(2026, 3, 1))).clauses
    assert any_desk.found({"bool": {"filter": day}}) == {"1", "2", "3"}
