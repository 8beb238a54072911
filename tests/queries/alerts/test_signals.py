"""What happens against how it is written, on the made-up reports of test_detection."""

from datetime import timedelta
from random import Random

import polars as pl
import pytest

from queries.alerts.detection.detector import Detector, Knowledge
from queries.alerts.detection.timeline import Timeline
from queries.alerts.ledger import Ledger
from synonyms.terminologies.terminology import TERMS, Terminology
from tests.queries.alerts.test_detection import BACKGROUND, TODAY, WORDS, alerts, detector, report, spread


def among_filler(days_ago, saying, seed=0):
    """With other words on both sides, so that no two are copies."""
    row = report(days_ago, saying, seed=seed)
    return row | {"text": f"{row['text']} {' '.join(Random(row['key']).sample(WORDS[:200], 3))}"}


def weekly(rows, weeks):
    watching, ledger = detector(BACKGROUND + rows), Ledger()
    for day in (TODAY - timedelta(weeks=weeks_ago) for weeks_ago in range(weeks, -1, -1)):
        ledger.enter(watching.drafts(day), day)
    return ledger.alerts


def framed(word, days):
    left, right = ("climbed", "descended", "moved", "carried"), ("rung", "foot", "brace", "hinge", "step")
    return [among_filler(day, f"{left[day % 4]} {word} {right[day % 5]}") for day in days]


WORDING = {
    "a weekday": spread(["tues"] * 9),
    "an aside": spread(["sic"] * 9),
    "a size": spread(["cmx5cm"] * 9),
    "a verb": spread(["suffered", "suffering"] * 5),
    "a turn of phrase": [report(days, word) for days in range(0, 900, 2) for word in ("became", "caught")]
    + spread(["became caught"] * 9),
    "an abbreviation": [report(days, "shoulder") for days in range(0, 900, 9)] + spread(["shldr"] * 9),
    "a synonym": framed("ladder", range(28, 900, 2)) + framed("scaffold", range(0, 28, 2)),
    "another word for a harm": framed("pain", range(28, 900, 2)) + framed("myalgia", range(0, 28, 2)),
    "a short line of a form": spread([f". Ombudsman notified: {answer}" for answer in ("yes", "no") * 6], 2),
    "a line that names a harm": spread([f". Pain score {number}" for number in range(12)], 2),
    "a harm that is denied": [among_filler(days, "without seizure") for days in range(0, 28, 2)],
    "one word for two things": [report(days, "window") for days in range(40, 900, 60)]
    + spread(["dialog window", "window laser", "window", "cover window", "window menu"] * 2, 2),
}


@pytest.mark.parametrize("case", WORDING)
def test_no_alert_on(case):
    assert alerts(WORDING[case]) == []


def test_a_harm_ranks_above_a_thing_with_more_reports():
    rows = spread(["scorpion"] * 7) + [among_filler(days, "seizure") for days in range(0, 18, 3)]
    assert [(alert.terms, alert.harm) for alert in alerts(rows)] == [
        (["seizure"], True),
        (["scorpion"], False),
    ]


@pytest.mark.parametrize("harm", ["frostbite", "gangrene"], ids=["listed", "unlisted"])
@pytest.mark.parametrize(("left_of_fourteen", "is_news"), [(14, True), (9, True), (0, False)])
def test_a_harm_that_stands_where_another_does_is_news_unless_that_gave_way(harm, left_of_fourteen, is_news):
    pain = framed("pain", [*range(0, 2 * left_of_fourteen, 2), *range(28, 900, 2)])
    assert [alert.terms[0] for alert in alerts(pain + framed(harm, range(1, 28, 2)))] == [harm] * is_news


def test_a_terminology_says_what_else_is_a_harm():
    rows = [report(days, "tics") for days in range(40, 900, 60)] + spread(["tics"] * 9)
    terms = pl.LazyFrame([(0, "tic", "exact", False, True)], TERMS, orient="row")
    knowing = Knowledge(terminologies=[Terminology(None, terms, None, None)])
    timeline = Timeline(pl.DataFrame(BACKGROUND + rows), "en", {})
    assert alerts(rows) == []
    assert [alert.terms for alert in Detector(timeline, [], "normal", knowing).drafts(TODAY)] == [["tics"]]


def test_severe_reports_rank_first():
    rows = BACKGROUND + spread(["scorpion"] * 8) + spread(["hoverboard"] * 7, seed=1)
    assert [alert.terms[0] for alert in Ledger().enter(detector(rows).drafts(TODAY), TODAY)] == [
        "scorpion",
        "hoverboard",
    ]
    graded = [row | {"severe": "hoverboard" in row["text"] or row["key"].endswith("0/3")} for row in rows]
    assert [
        (alert.terms[0], alert.severe) for alert in Ledger().enter(detector(graded).drafts(TODAY), TODAY)
    ] == [
        ("hoverboard", 7),
        ("scorpion", 0),
    ]


@pytest.mark.parametrize("copied", [True, False])
def test_eight_on_one_day_are_a_cluster(copied):
    earlier = [among_filler(days, "expired") for days in range(50, 900, 45)]
    rows = [among_filler(2, "expired", seed) for seed in range(8)]
    rows = [row | {"text": "An expired dose of the vaccine was given."} if copied else row for row in rows]
    (alert,) = alerts(earlier + rows)
    assert (alert.kind, alert.terms[0], alert.observed) == ("cluster", "expired", 8)
    assert alert.window == (TODAY - timedelta(2),) * 2


def test_a_cluster_in_one_ward_shows_though_the_harm_is_common():
    usual = [report(days, "fell", ward="BCDEFGH"[days % 7], seed=5) for days in range(0, 900, 3)]
    usual += [report(1, ward="B", seed=seed) for seed in range(20, 50)]
    rows = usual + [among_filler(1, "fell", seed) | {"fields.ward": "A"} for seed in range(10, 20)]
    (alert,) = alerts(rows, categories=["fields.ward"])
    assert (alert.within, alert.observed) == ("ward: A", 10)


def test_a_mix_up_that_goes_from_one_to_fourteen_a_month_is_found():
    sayings = ["wrong diluent", "diluent swapped", "mistook the diluent", "diluent instead"]
    rows = [among_filler(day, sayings[day % 4]) for day in [*range(31, 900, 31), *range(0, 28)[::2]]]
    (alert,) = alerts(rows)
    assert "diluent" in " ".join(alert.terms)


@pytest.mark.parametrize("saying", ["got zentrovax", ". Patient was given zentrovax."])
def test_a_growing_product_gives_one_alert_for_the_harm_that_stands_out_and_none_for_its_usual_ones(saying):
    usual = [report(days, "swelling", seed=7) for days in range(0, 900, 2)]
    days = [day for day in range(120) for _ in range(1 + (120 - day) // 60)]
    harms = [
        "swelling" if n % 9 == 4 else "seizure" if day < 28 and n % 4 == 3 else ""
        for n, day in enumerate(days)
    ]
    usual += [report(day, "seizure", seed=8) for day in range(0, 900, 5)]
    rows = [
        among_filler(day, f"{harm} {WORDS[n]} {saying}", n)
        for n, (day, harm) in enumerate(zip(days, harms, strict=True))
    ]
    told = weekly(usual + rows, 17)
    assert [(alert.terms, alert.among) for alert in told if alert.harm] == [(["seizure"], ["zentrovax"])]
    assert [alert.terms[0] for alert in told if not alert.harm] in ([], ["zentrovax"])


def test_a_product_is_told_once_whatever_words_come_with_it():
    words = ["oral", "applicator", "manufacturer", "sachet", "refrigerated"]
    days = [day for day in range(100) for _ in range(1 + (100 - day) // 50)]
    rows = [among_filler(day, f"zentrovax {WORDS[n]} {words[n % 5]}", n) for n, day in enumerate(days)]
    (alert,) = weekly(rows, 14)
    assert alert.terms[0] == "zentrovax"


def test_the_pieces_of_a_story_are_one_alert_under_the_name_of_its_harm():
    pieces = {"lipase": range(70, 90, 4), "morphine": range(35, 60, 4), "epigastrium": range(0, 28, 4)}
    rows = [
        among_filler(day, f"{piece} {WORDS[day]} {'pancreatitis' * (day % 3 > 0 and day < 80)}")
        for piece, days in pieces.items()
        for day in days
    ]
    (alert,) = weekly(rows, 12)
    assert alert.terms[0] == "pancreatitis"
    assert set(pieces) <= {*alert.terms, *alert.related_terms}


def test_one_flu_season_is_one_alert():
    words = ["influenza", "cough", "chills", "fever", "myalgia"]
    rows = [among_filler(day, " and ".join(Random(day).sample(words, 3))) for day in range(70)]
    assert len(weekly(rows, 10)) == 1


def test_copies_count_as_a_search_counts_them_and_are_said_to_be_copies():
    rows = spread(["scorpion"] * 6)
    (alert,) = alerts(rows + [row | {"key": f"copy{number}"} for number, row in enumerate(rows[:2])])
    assert (alert.observed, alert.copies) == (8, 2)


def test_decisions_teach_what_matters():
    watching = detector(BACKGROUND + spread(["scorpion"] * 8))
    ledger = Ledger()
    (alert,) = ledger.enter(watching.drafts(TODAY), TODAY)
    scores = {}
    for alert.state in ("acknowledged", "muted", "wording"):
        scores[alert.state] = [draft.score for draft in watching.drafts(TODAY, ledger.learned())]
    assert scores["acknowledged"] > [alert.score] > scores["muted"] > scores["wording"] == []


def test_no_name_enters_as_a_product_or_a_companion():
    days = [day for day in range(100) for _ in range(2)]
    sayings = ["seizure" if day < 28 and n % 7 == 0 else "" for n, day in enumerate(days)]
    rows = [among_filler(day, f"{sayings[n]} {WORDS[n]} by Dr. Okonkwo", n) for n, day in enumerate(days)]
    told = weekly(rows, 4)
    assert [alert.terms for alert in told] == [["seizure"]]
    assert "okonkwo" not in told[0].model_dump_json(exclude={"report_ids", "related_report_ids"}).lower()
