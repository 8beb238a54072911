"""`incidex templates`: stored searches for the report system."""

from incidex.cli.output import JsonOption, open_site, print_json, say


def templates(as_json: JsonOption = False) -> None:
    """Store the search templates on the engine. Needed once; it takes the cluster privilege `manage`."""
    from queries.templates.storing import store_templates

    stored = store_templates(open_site())
    if as_json:
        print_json([template._asdict() for template in stored])
        return
    for template in stored:
        say(f"Stored {template.id}, for POST /{template.runs_on}/_search/template")
