"""`incidex engine`: the local search engine."""

import typer

from incidex.cli.output import JsonOption, print_json, say, warn

app = typer.Typer(help="Start or stop the local search engine.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def start(as_json: JsonOption = False) -> None:
    """Start the local search engine, installing it first if need be."""
    from indexer.engine.local.node import LocalEngine

    engine = LocalEngine()
    url = engine.start(warn).url
    if as_json:
        print_json({"url": url, "home": engine.home, "curl": engine.curl_example()})
        return
    say(f"The local search engine runs at {url}, with its data in {engine.home}.")
    say(f"Reach it with: {engine.curl_example()}")


@app.command()
def stop(as_json: JsonOption = False) -> None:
    """Stop the local search engine. Its indices stay."""
    from indexer.engine.local.node import LocalEngine

    stopped = LocalEngine().stop()
    if as_json:
        print_json({"stopped": stopped})
    else:
        say("Stopped the local search engine." if stopped else "The local search engine was not running.")
