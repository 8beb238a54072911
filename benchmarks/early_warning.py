"""Early warning: real signals, planted changes and shuffled dates, beside the CDC's word alert."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.stats import hypergeom

from analyzers.text.corpus import Corpus
from benchmarks.early_warning_changes import (
    PRODUCTS,
    UNLISTED_HARMS,
    Change,
    reworded,
    with_products,
    with_unlisted_harms,
)
from benchmarks.early_warning_codes import Codes
from benchmarks.early_warning_events import DAYS, SUBJECTS, planted
from benchmarks.harness import Bench, BenchSite, print_table, timed

VAERS_YEARS = (date(1998, 1, 1), date(1999, 12, 31))
MSHA_YEARS = (date(2012, 3, 1), date(2014, 7, 31))
OSHA_YEARS = (date(2016, 1, 1), date(2017, 2, 28))
ROTAVIRUS_SIGNAL_FROM = date(1998, 12, 18)
PLANTING_SEEDS = (0, 1)
DAYS_BETWEEN_EVENTS, DAYS_BETWEEN_PRODUCTS, DAYS_BETWEEN_HARMS = 42, 80, 21
WORDING_CHANGES = 30
TOP_ALERTS, QUOTED_LENGTH = 20, 120
TERMINOLOGY = "lists/hp.obo.gz"
# The word alert: a day against the 28 before it, after a gap of 2, with 3 cases or more.
BASELINE_DAYS, GAP_DAYS, FEWEST_CASES, LEVEL = 28, 2, 3, 1e-5

Years = tuple[date, date]


class Told(NamedTuple):
    day: date
    terms: list[str]
    report_ids: list[str]
    score: float
    among: Sequence[str] = ()


Replays = dict[str, tuple[list[Told], float]]  # by method: its alerts, and the seconds that it took


def run(bench: Bench) -> None:
    for part in (rotavirus, strongest, wording, products, unlisted, events, shuffled):
        part(bench)


def _replays(bench: Bench, reports: pl.DataFrame, years: Years, with_peer: bool = False) -> Replays:
    reports = reports.select("id", "date", "text")
    replays = {"CDC word alert": word_alert(reports, years)} if with_peer else {}
    with bench.site() as site:
        site.index(reports, "--date", "date")
        replays["Incidex"] = replay(site, years)
        site.run("synonyms", "import", bench.data / TERMINOLOGY)
        replays["Incidex with HPO"] = replay(site, years)
    return replays


def replay(site: BenchSite, years: Years) -> tuple[list[Told], float]:
    with timed() as watch:
        alerts = site.run("alerts", "--replay", *map(str, years))
    told = [
        Told(date.fromisoformat(a["date"]), a["terms"], a["report_ids"], a["score"], a["among"])
        for a in alerts
    ]
    return told, watch.seconds


def _starts(count: int, days_between: int, years: Years = MSHA_YEARS) -> list[date]:
    return [years[0] + timedelta(1 + place * days_between) for place in range(count)]


def rotavirus(bench: Bench) -> None:
    vaers, rows = bench.reports("vaers_1990s"), []
    codes = Codes(vaers)
    for name, (told, seconds) in _replays(bench, vaers, VAERS_YEARS, with_peer=True).items():
        days = [
            alert.day
            for alert in told
            if alert.day >= ROTAVIRUS_SIGNAL_FROM and any(term.startswith("intus") for term in alert.terms)
        ]
        confirming = list(filter(None, (codes.confirming(alert.report_ids, alert.day) for alert in told)))
        a_week, confirmed = len(told) / _days(VAERS_YEARS) * 7, len(confirming) / max(len(told), 1)
        figures = [f"{a_week:.2f}", f"{confirmed:.0%} of {len(told)}", len(set(confirming)), seconds]
        rows.append([name, min(days, default="never"), *figures])
    header = [
        "",
        "first alert on intussusception",
        "alerts a week",
        "confirmed",
        "different codes",
        "seconds",
    ]
    print_table("Early warning: vaers_1990s through 1998 and 1999", header, rows)


def strongest(bench: Bench) -> None:
    """To be read and judged."""
    for collection, years in (("msha", MSHA_YEARS), ("osha_severe", OSHA_YEARS)):
        reports = bench.reports(collection)
        texts = dict(reports.select("id", pl.col("text").str.head(QUOTED_LENGTH)).iter_rows())
        for name, (told, _) in _replays(bench, reports, years).items():
            rows = [
                [
                    alert.day,
                    len(alert.report_ids),
                    ", ".join(alert.terms),
                    *map(texts.get, alert.report_ids[-3:]),
                ]
                for alert in sorted(told, key=lambda alert: -alert.score)[:TOP_ALERTS]
            ]
            header = ["date", "reports", "terms", "third latest", "second latest", "latest"]
            print_table(f"{name}: the strongest of {len(told)} alerts on {collection}", header, rows)


def wording(bench: Bench) -> None:
    """An alert is on a change if it has one of its words, and half of its reports were changed."""
    alerting: dict[str, list[str]] = defaultdict(list)
    for seed in PLANTING_SEEDS:
        reports, changes = reworded(bench.reports("msha"), _starts(WORDING_CHANGES, DAYS), seed)
        for name, (told, _) in _replays(bench, reports, MSHA_YEARS).items():
            alerting[name] += [" ".join(sorted(change.words)) for change in changes if _alerts(change, told)]
    planted_changes = WORDING_CHANGES * len(PLANTING_SEEDS)
    rows = [
        [name, f"{len(found)} of {planted_changes}", "; ".join(found)] for name, found in alerting.items()
    ]
    print_table("Early warning: changes of wording in msha", ["", "that alert", "which"], rows)


def _alerts(change: Change, told: list[Told]) -> bool:
    return any(
        change.words.intersection(" ".join([*alert.terms, *alert.among]).split())
        and len(change.report_ids.intersection(alert.report_ids)) >= len(alert.report_ids) / 2
        for alert in told
    )


def products(bench: Bench) -> None:
    named: dict[str, list[bool]] = defaultdict(list)
    for seed in PLANTING_SEEDS:
        starts = _starts(len(PRODUCTS.split()), DAYS_BETWEEN_PRODUCTS)
        reports, harms = with_products(bench.reports("msha").select("id", "date", "text"), starts, seed)
        for name, (told, _) in _replays(bench, reports, MSHA_YEARS).items():
            named[name] += [_is_named(harm, told) for harm in harms]
    rows = [[name, f"{sum(found)} of {len(found)}"] for name, found in named.items()]
    print_table(
        "Early warning: a harm among a growing product's reports in msha", ["", "named in 4 weeks"], rows
    )


def _is_named(harm: Change, told: list[Told]) -> bool:
    """By an alert with its word and three of its reports, within four weeks."""
    return any(
        harm.words.intersection(alert.terms)
        and len(harm.report_ids.intersection(alert.report_ids)) >= 3
        and alert.day <= harm.start + timedelta(DAYS)
        for alert in told
    )


def unlisted(bench: Bench) -> None:
    rows = []
    for collection, years in (("msha", MSHA_YEARS), ("osha_severe", OSHA_YEARS)):
        starts = _starts(len(UNLISTED_HARMS.split()), DAYS_BETWEEN_HARMS, years)
        reports, harms = with_unlisted_harms(bench.reports(collection), starts)
        for name, (told, _) in _replays(bench, reports, years).items():
            rows.append([name, collection, f"{sum(_is_named(harm, told) for harm in harms)} of {len(harms)}"])
    print_table("Early warning: harms that the built-in list lacks", ["", "in", "named in 4 weeks"], rows)


def events(bench: Bench) -> None:
    """An alert is on an event if it lists three of its reports, and these are at least half of its own."""
    starts = _starts(len(SUBJECTS), DAYS_BETWEEN_EVENTS)
    alerts_of_found: dict[str, list[int]] = defaultdict(list)
    for seed in PLANTING_SEEDS:
        reports = planted(bench.reports("msha"), starts, seed)
        for name, (told, _) in _replays(bench, reports, MSHA_YEARS, with_peer=True).items():
            days = [[alert.day for alert in told if _is_on(event, alert)] for event in range(len(starts))]
            alerts_of_found[name] += [
                len(own)
                for own, start in zip(days, starts, strict=True)
                if own and own[0] < start + timedelta(DAYS)
            ]
    rows = [
        [
            name,
            f"{len(found)} of {len(starts) * len(PLANTING_SEEDS)}",
            f"{np.mean(found):.2f}" if found else "",
        ]
        for name, found in alerts_of_found.items()
    ]
    print_table("Early warning: events planted in msha", ["", "found in their 4 weeks", "alerts each"], rows)


def _is_on(event: int, alert: Told) -> bool:
    return sum(key.startswith(f"{event}-") for key in alert.report_ids) >= max(3, len(alert.report_ids) / 2)


def shuffled(bench: Bench) -> None:
    years = (date(2011, 1, 1), MSHA_YEARS[1])
    reports = bench.reports("msha").with_columns(pl.col("date").shuffle(seed=0))
    rows = [
        [name, f"{len(told) / _days(years) * 365.25 / 12:.2f}"]
        for name, (told, _) in _replays(bench, reports, years, with_peer=True).items()
    ]
    print_table("Early warning: msha with its dates shuffled", ["", "alerts a month"], rows)


def _days(years: Years) -> int:
    return (years[1] - years[0]).days + 1


def word_alert(reports: pl.DataFrame, years: Years) -> tuple[list[Told], float]:
    """Fisher's one-sided test for each word on each day."""
    with timed() as watch:
        ordered = reports.sort("date")
        corpus, days = Corpus.of(ordered["text"]), ordered["date"].str.to_date().to_numpy()
        mentions, told = corpus.counts.sign(), []
        for day in np.unique(days[(days >= np.datetime64(years[0])) & (days <= np.datetime64(years[1]))]):
            first, gap, start, end = np.searchsorted(
                days, day + np.array([-GAP_DAYS - BASELINE_DAYS, -GAP_DAYS, 0, 1])
            )
            cases, before = mentions[start:end].sum(axis=0), mentions[first:gap].sum(axis=0)
            words = np.flatnonzero(cases >= FEWEST_CASES)
            chances = hypergeom.sf(
                cases[words] - 1, end - start + gap - first, (cases + before)[words], end - start
            )
            for word, chance in zip(words[chances <= LEVEL], chances[chances <= LEVEL], strict=True):
                ids = ordered["id"].gather(start + mentions[start:end, [word]].nonzero()[0]).to_list()
                told.append(Told(day.item(), [corpus.words[word]], ids, -chance))
    return told, watch.seconds
