"""The manual stays true."""

import re

import pytest

from tests.reference import DOCS, pages
from tests.support import some_reports

PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


def test_the_reference_pages_are_current():
    for name, page in pages().items():
        assert (DOCS / name).read_text(encoding="utf-8") == page, "run `python -m tests.reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_field_is_described(any_desk):
    any_desk.index(some_reports(100), "--label", "category")
    (index,) = any_desk.engine.client.request("GET", f"/{any_desk.alias}/_mapping").values()
    page = (DOCS / "fields.md").read_text(encoding="utf-8")
    assert [name for name in index["mappings"]["properties"] if not re.search(rf"`{name}[`.]", page)] == []
