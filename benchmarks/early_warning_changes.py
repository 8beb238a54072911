"""Changes to plant among real reports: of wording alone, and of a product's use, with a harm among it."""

import re
from datetime import date, timedelta
from random import Random
from typing import NamedTuple

import polars as pl

# A word, and what some reporters come to write for it.
ABBREVIATIONS = (
    "laceration>lac shoulder>shldr conveyor>cnvyr fracture>fxr approximately>apprx hospital>hosp "
    "maintenance>maint equipment>eqpt operator>oper supervisor>supv"
)
SYNONYMS = (
    "slipped>slithered finger>digit ladder>stepladder pain>agony truck>lorry wrench>spanner "
    "fell>toppled sutures>stitching rock>cobble lifting>hefting"
)
# `#` stands for a number, and `a/b` for either word.
TEMPLATE_LINES = [
    "Reviewed by the compliance office on day #",
    "Huddle held",
    "Triage code #",
    "Screened for injury and pain per protocol #",
    "Ombudsman notified: yes/no",
    "Entered through the kiosk/portal, ticket #",
    "No fever or rash",
    "Witness statement attached/pending/waived",
    "Debriefing planned for Tues/Thurs/Fri",
    "This narrative is privileged and confidential under section #",
]
# The shares of the reporters who take up a new word, and a new line.
WORD_UPTAKES, LINE_UPTAKES = (0.3, 0.6, 1.0), (0.05, 0.2, 0.5)

PRODUCTS = "flexigrip durabolt aeromask hydrolift voltcart terrascan maxibrace gelguard rotodrill ultraseal"
PRODUCT_CLAUSES = [
    "While using the {}",
    "With the {} in use",
    "Near a {}",
    "Once issued a {}",
    "On the new {}",
]
# Half are rare in the reports, and half so common that a few more do not show in the total.
HARMS = "dermatitis dizziness seizure burn blisters numbness tendinitis swelling nausea concussion"
HARM_SENTENCES = ["and he had {}", "followed by {}", "with {} afterwards", "then came {}", "causing {}"]
PRODUCT_WEEKS, HARM_FROM_WEEK, HARM_REPORTS, HARM_DAYS = 16, 10, 8, 28
WEEKLY_GROWTH = 2  # further reports

# Harms that the built-in list lacks, and listed ones whose sentences they borrow.
UNLISTED_HARMS = (
    "pneumonia asthma jaundice migraine syncope delirium eczema vertigo gangrene hematoma angina tinnitus "
    "ataxia sciatica shingles palsy gout tremor"
)
LISTED_HARM = r"(?i)\b(?:pain|swelling|laceration|contusion|sprain|strain|fracture|infection|burn)\b"
UNLISTED_REPORTS = 10


class Change(NamedTuple):
    start: date
    words: set[str]  # those that it brought
    report_ids: set[str]


def reworded(reports: pl.DataFrame, starts: list[date], seed: int) -> tuple[pl.DataFrame, list[Change]]:
    """Each change lasts from its start on. No report is added, moved or given another meaning."""
    random, rows, changes = Random(seed), reports.to_dicts(), []
    kinds = [*ABBREVIATIONS.split(), *SYNONYMS.split(), *TEMPLATE_LINES]
    for start, kind in zip(starts, random.sample(kinds, len(starts)), strict=True):
        old, is_word, new = kind.partition(">")
        uptake, touched = random.choice(WORD_UPTAKES if is_word else LINE_UPTAKES), set()
        for row in rows:
            if row["date"] >= str(start) and random.random() < uptake:
                before = row["text"]
                row["text"] = (
                    re.sub(rf"(?i)\b{old}\b", new, before) if is_word else f"{before}. {_line(kind, random)}."
                )
                touched |= {row["id"]} if row["text"] != before else set()
        changes.append(Change(start, set(re.findall("[a-z]+", (new or kind).lower())), touched))
    return pl.DataFrame(rows), changes


def _line(template: str, random: Random) -> str:
    chosen = re.sub(r"\w+(?:/\w+)+", lambda match: random.choice(match[0].split("/")), template)
    return chosen.replace("#", str(random.randrange(1, 99)))


def with_products(reports: pl.DataFrame, starts: list[date], seed: int) -> tuple[pl.DataFrame, list[Change]]:
    """Real reports move to each product's weeks and come to name it. The changes are the harms."""
    random, rows, harms = Random(seed), [], []
    hosts = iter(reports.sample(fraction=1, seed=seed, shuffle=True).to_dicts())
    products, words = (random.sample(listed.split(), len(starts)) for listed in (PRODUCTS, HARMS))
    for start, product, harm in zip(starts, products, words, strict=True):
        days = [
            start + timedelta(weeks=week, days=random.randrange(7))
            for week in range(PRODUCT_WEEKS)
            for _ in range((week + 1) * WEEKLY_GROWTH)
        ]
        first = start + timedelta(weeks=HARM_FROM_WEEK)
        in_time = [place for place, day in enumerate(days) if 0 <= (day - first).days < HARM_DAYS]
        harmed = random.sample(in_time, HARM_REPORTS)
        harms.append(Change(first, {harm}, {f"{product}-{place}" for place in harmed}))
        for place, day in enumerate(days):
            clause = random.choice(PRODUCT_CLAUSES).format(product)
            ending = f" {random.choice(HARM_SENTENCES).format(harm)}" if place in harmed else ""
            text = f"{clause}, {next(hosts)['text'].rstrip('. ')}{ending}."
            rows.append({"id": f"{product}-{place}", "date": str(day), "text": text})
    return pl.DataFrame([*rows, *hosts]), harms


def with_unlisted_harms(reports: pl.DataFrame, starts: list[date]) -> tuple[pl.DataFrame, list[Change]]:
    """Copies of real reports are added, each with such a harm in the place of its own."""
    random, rows, harms = Random(0), [], []
    hosts = reports.filter(pl.col("text").str.contains(LISTED_HARM))["text"].shuffle(seed=0).to_list()
    for start, harm in zip(starts, UNLISTED_HARMS.split(), strict=True):
        ids = [f"{harm}-{number}" for number in range(UNLISTED_REPORTS)]
        harms.append(Change(start, {harm}, set(ids)))
        for own in ids:
            day, text = start + timedelta(random.randrange(HARM_DAYS)), hosts.pop()
            rows.append({"id": own, "date": str(day), "text": re.sub(LISTED_HARM, harm, text, count=1)})
    return pl.concat([reports.select("id", "date", "text"), pl.DataFrame(rows)]), harms
