"""Puts the templates on the engine."""

from typing import NamedTuple

from indexer.site import Live, Site
from queries.kibana.rule_table import refresh_rule_table, rule_table_name
from queries.templates.definitions import template_sources


class Template(NamedTuple):
    id: str
    runs_on: str


def store_templates(site: Site) -> list[Template]:
    alias, time_zone = site.catalog.alias, _zone_of_days(site.live())
    stored = []
    for name, source in template_sources(site.engine, alias, time_zone).items():
        template = Template(f"{alias}-{name}", rule_table_name(alias) if name == "expand" else alias)
        script = {"script": {"lang": "mustache", "source": source}}
        site.engine.client.request("PUT", f"/_scripts/{template.id}", script)
        stored.append(template)
    refresh_rule_table(site, create=True)
    return stored


def _zone_of_days(live: Live) -> str:
    """The engine holds a plain day as midnight UTC, which further west is still the day before."""
    latest = live.engine.search(live.index, {"size": 100, "sort": {"date": "desc"}, "_source": ["date"]})
    has_times = any("T" in (hit["_source"].get("date") or "") for hit in latest["hits"]["hits"])
    return live.site.settings.time_zone if has_times else "UTC"
