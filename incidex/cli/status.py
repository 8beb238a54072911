"""`incidex status`."""

import shlex
from datetime import datetime
from typing import TYPE_CHECKING

import typer

from analyzers.messages import counted
from incidex.cli.output import JsonOption, open_site, print_json, say, warn

if TYPE_CHECKING:
    from incidex.service.timetable import JobTimes
    from indexer.site.site import Site
    from indexer.site.status import Status
    from queries.privacy.scopes import ScopeStatus

_NAME_WIDTH = 14
_NEXT_LINE = "\n" + " " * _NAME_WIDTH


def status(as_json: JsonOption = False) -> None:
    """Show the engine, the index, the model, the scopes and the last runs."""
    from incidex.service.timetable import running_jobs
    from indexer.engine.local.node import LocalEngine
    from indexer.errors import EngineDownError
    from indexer.site.status import status_of

    site = open_site()
    path = f"/{site.settings.engine.index}/_search?q=fall"
    if url := site.settings.engine.url:
        curl = f"curl {shlex.quote(url + path)}"
    elif (local := LocalEngine()).running():
        curl = local.curl_example(path)
    else:
        raise EngineDownError("The local engine is not running. Start it with `incidex engine start`.")
    state, jobs = status_of(site), running_jobs(site.store)
    scopes = {} if state.problem else _scopes(site)
    if as_json:
        print_json({**state.model_dump(), "scopes": scopes, "schedule": jobs, "curl": curl})
    else:
        lines = {**_lines(state), "Scopes": _scope_lines(scopes), **_schedule_lines(jobs), "Reach it": curl}
        for name, value in lines.items():
            if value:
                say(f"{name:<{_NAME_WIDTH}}{value}")
        for note in state.model.notes if state.model else []:
            say(note)
    if state.problem:
        warn(f"Error: {state.problem}")
        raise typer.Exit(1)


def _lines(state: "Status") -> dict[str, str | None]:
    model, runs = state.model, state.runs
    lines = {"Engine": state.engine, "Index": state.index and f"{state.alias} -> {state.index}"}
    if state.reports is not None:
        lines["Reports"] = f"{state.reports:,}, of which {state.without_vector:,} without a vector"
    if model:
        lines["Model"] = (
            f"{model.language}, trained {_moment(model.trained_at)} on {counted(model.reports, 'report')}"
        )
        lines["Labels"] = ", ".join(f"{name} {score:.0%}" for name, score in model.label_scores.items())
    if state.unparsed is not None:
        lines["Events"] = (
            f"{counted(state.unparsed, 'report')} not yet read" if state.unparsed else "all reports read"
        )
    if runs.synced_at:
        lines["Last sync"] = f"{_moment(runs.synced_at)}, {state.lag_seconds:,.0f} s ago"
    if runs.rejected:
        lines["Set aside"] = f"{counted(runs.rejected, 'row')}; `incidex index --dry-run` says which"
    if state.erasing:
        lines["Erasing"] = "not finished; run `incidex index`"
    if runs.held:
        lines["Held"] = _NEXT_LINE.join(runs.held.values())
    if runs.last_error_at:
        is_past = runs.synced_at and runs.synced_at > runs.last_error_at
        moment = _moment(runs.last_error_at) + (", before the last sync" if is_past else "")
        lines["Last error"] = f"{moment}: {runs.last_error}"
    return lines


def _scopes(site: "Site") -> dict[str, "ScopeStatus"]:
    from incidex.config import read_config

    if not (scopes := read_config(site.folder).web.scopes):
        return {}
    from queries.privacy.scopes import scope_status

    live = site.live()
    return {name: scope_status(live, scope.where, scope.masked) for name, scope in scopes.items()}


def _scope_lines(scopes: dict[str, "ScopeStatus"]) -> str:
    return _NEXT_LINE.join(
        " ".join(
            [
                f"{name}: {counted(scope.reports, 'report')}{', masked' if scope.masked else ''}.",
                *scope.problems,
            ]
        )
        for name, scope in scopes.items()
    )


def _schedule_lines(jobs: dict[str, "JobTimes"]) -> dict[str, str]:
    lines = {} if jobs else {"Schedule": "`incidex serve` is not running"}
    for job, times in jobs.items():
        skips = f"; {times.skipped:,} skipped because a run was still waiting" if times.skipped else ""
        lines[f"Next {job}"] = f"{times.next_run and _moment(times.next_run)}{skips}"
    return lines


def _moment(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S %Z}"
