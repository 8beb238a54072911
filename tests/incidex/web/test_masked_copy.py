"""Who gets which scope, and how the masked copy follows the index."""

from unittest.mock import patch

import pytest

from indexer.site.catalog import Catalog
from queries.privacy import masked_copy
from tests.incidex.web.serving import served
from tests.incidex.web.wards import COLUMNS, SCOPES, person, ward_reports

REPORTS = ward_reports(120)
NEW = REPORTS[1] | {"id": "i700", "text": "Mrs Hendriksen choked on a biscuit in the lounge."}


def copies(desk):
    return [index for index in desk.indices() if "masked" in index]


def total(http):
    response = http.get("/api/search")
    return response.json().get("matches", response.status_code)


@pytest.fixture(scope="module")
def wards(any_module_desk):
    any_module_desk.configure(SCOPES)
    any_module_desk.index(REPORTS, *COLUMNS)
    return any_module_desk


def test_several_scopes_add_up_and_none_shows_nothing(wards):
    more = {
        "births": {"where": ["ward=maternity", "category=obstetric"], "groups": ["births"]},
        "typo": {"where": ["unit=ICU"], "groups": ["typo"]},
        "own": {"where": ["reporter=Dr. Abubakar"], "masked": True, "groups": ["own"]},
    }
    with served(wards, scopes=more) as server:
        expected = {"icu": 40, "births": 16, "icu,births": 56, "icu,board": 120, "icu,incidex_editor": 40}
        expected |= {
            "": 403,
            "cleaners": 403,
            "incidex_editor": 120,
            "typo": 503,
            "typo,icu": 503,
            "own": 503,
        }
        assert {groups: total(person(server, groups)) for groups in expected} == expected
        assert "'typo' shows nothing" in person(server, "typo").get("/").text
        assert "[name]" in person(server, "board,research").get("/api/reports/i8").json()["text"]


def test_a_mark_is_no_word(desk):
    desk.configure(SCOPES)
    named = NEW | {"text": "Mrs Hendriksen wore a band with the wrong name."}
    desk.index([*REPORTS, named], *COLUMNS)
    with served(desk) as server:
        http = person(server, "research")
        for query in ("name", "nam*", '"wrong name"'):
            for affirmed in (False, True):
                found = http.get("/api/search", params={"q": query, "affirmed": affirmed}).json()
                assert (found["matches"], found["hits"][0]["id"]) == (1, "i700")
        (hit, *_) = http.get("/api/search?q=name").json()["hits"]
        ((start, end),) = hit["highlights"]
        assert (hit["text"][:10], hit["text"][start:], end - start) == ("Mrs [name]", "name.", 4)


def test_a_token_is_limited_to_its_scope(wards):
    token = wards.run("token", "--scope", "icu").out.strip()
    with served(wards, sign_in="token") as server:
        assert (total(server.client(token)), total(server.client(server.tokens["read"]))) == (40, 120)
    with served(wards) as server:
        assert total(server.client(token)) == 401
    assert "has: icu, research, board." in wards.attempt("token", "--scope", "icy").err
    assert "only reads" in wards.attempt("token", "change", "--scope", "icu").err


def test_a_misspelt_scope_does_not_pass_for_a_quiet_ward(wards):
    settings = (wards.folder / "incidex.toml").read_text()
    wards.configure(
        """
[web.scopes.value]
where = ["ward=Maternety"]
groups = ["value"]
[web.scopes.column]
where = ["wrad=ICU"]
[web.scopes.people]
where = ["reporter=Dr. Abubakar"]
masked = true
"""
    )
    try:
        status = wards.run("status").out
        with served(wards) as server:
            value, icu = (person(server, group).get("/?q=qxzj").text for group in ("value", "icu"))
    finally:
        (wards.folder / "incidex.toml").write_text(settings)
    assert "icu: 40 reports.\n" in status
    assert "research: 120 reports, masked.\n" in status
    assert "value: 0 reports. No report has the value 'Maternety' in fields.ward. The nearest" in status
    assert "column: 0 reports. The index has no column 'wrad'" in status
    assert "people: 0 reports, masked. Masked reports lack fields.reporter" in status
    assert ("no reports at all" in value, "no reports at all" in icu) == (True, False)
    assert "Maternity" not in value


def test_a_filter_that_cannot_be_read_is_a_mistake_in_the_settings(any_desk):
    any_desk.configure('[web.scopes.icu]\nwhere = ["ward!=ICU"]')
    assert "web.scopes.icu.where is wrong" in any_desk.attempt("token").err


def test_every_run_keeps_the_copy_current(desk):
    desk.index(REPORTS, *COLUMNS)
    assert copies(desk) == []
    settings = (desk.folder / "incidex.toml").read_text()
    desk.configure(SCOPES)
    # Then the server cannot catch up by itself.
    with served(desk) as server, patch.object(masked_copy, "_QUICK_WRITES", -1):
        http = person(server, "research")

        def found(query):
            hits = http.get("/api/search", params={"q": query}).raise_for_status().json()["hits"]
            return {hit["key"]: hit["text"] for hit in hits if hit["found_by"] != "meaning"}

        assert "not up to date yet" in http.get("/api/search").json()["detail"]
        desk.run("index")
        assert total(http) == 120
        desk.index([NEW], *COLUMNS)
        assert found("biscuit") == {"i700": "Mrs [name] choked on a biscuit in the lounge."}
        desk.run("undo", "--yes")
        assert (found("biscuit"), total(http)) == ({}, 120)
        desk.index([NEW | {"id": "i701"}], *COLUMNS)

        (desk.folder / "staff.txt").write_text("Lounge\n")
        desk.configure('[entities]\nstaff = "staff.txt"')
        assert total(http) == 503
        desk.run("index")
        assert found("biscuit") == {"i701": "Mrs [name] choked on a biscuit in the [name]."}

        desk.run("backup", "saved.zip")
        before = copies(desk)
        desk.run("forget", "i701")
        assert (found("biscuit"), len(copies(desk)), set(before) & set(copies(desk))) == ({}, 1, set())
        desk.engine.client.request("DELETE", f"/{desk.site().live().index}")
        desk.run("restore", "saved.zip")
        assert (found("biscuit"), total(http), len(copies(desk))) == ({}, 120, 1)
    (desk.folder / "incidex.toml").write_text(settings)
    desk.run("index")
    assert copies(desk) == []


def test_no_copy_outlasts_the_index(any_desk):
    any_desk.configure(SCOPES)
    any_desk.index(REPORTS, *COLUMNS)
    assert len(copies(any_desk)) == 1
    any_desk.run("undo", "--yes")
    assert copies(any_desk) == []


def test_a_copy_that_a_killed_run_replaced_goes_even_if_nothing_changes(desk):
    desk.configure(SCOPES)
    desk.index(REPORTS, *COLUMNS)
    desk.configure('[entities]\nnot_names = ["Hendriksen"]')
    swap = Catalog.swap

    def swap_and_die(catalog, old, new):
        swap(catalog, old, new)
        if "masked" in new:
            raise SystemExit(137)

    with patch.object(Catalog, "swap", swap_and_die):
        desk.attempt("index")
    assert len(copies(desk)) == 2
    desk.run("index")
    assert copies(desk) == [desk.site().masked_catalog.live()[0]]


def test_the_server_catches_up_with_its_own_changes(desk):
    desk.configure(SCOPES)
    desk.index(REPORTS, *COLUMNS)
    with served(desk) as server:
        masked, editor = person(server, "research"), person(server, "incidex_editor")

        def matches(**asked):
            return masked.get("/api/search", params=asked).raise_for_status().json()["matches"]

        editor.put("/api/reports/i700", json=NEW).raise_for_status()
        assert (matches(q="biscuit"), matches(q="hendriksen"), matches(q="cookie")) == (1, 0, 0)
        decision = {"word": "cookie", "suggestion": "biscuit", "verdict": "accept"}
        editor.post("/api/review", json=decision).raise_for_status()
        assert matches(q="cookie") == 1
        for name, query in (("Snacks", "biscuit"), ("Complaint", "hendriksen")):
            editor.post("/api/themes", json={"name": name, "query": query}).raise_for_status()
        assert (matches(where="themes=Snacks"), matches(where="themes=Complaint")) == (1, 0)
        editor.post("/api/coding/category/answers", json={"answers": {"i700": "fall"}}).raise_for_status()
        editor.post("/api/coding/publish").raise_for_status()
        assert masked.get("/api/reports/i700").json()["predicted"]["category"]["answered"]
        editor.delete("/api/reports/i700").raise_for_status()
        assert (matches(q="biscuit"), len(copies(desk))) == (0, 1)
