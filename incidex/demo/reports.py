"""Synthetic hospital incident reports: short, hurried, and about nobody."""

import csv
import re
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random

from incidex.demo.wording import Subject, Wording, load_wording

COLUMNS = ("id", "date", "text", "category", "department")
DAYS = 730
NEW_SUBJECT_DAYS = 35
NEW_SUBJECT_SHARE = 0.012
MISFILED_SHARE = 0.04
TYPO_RATE = 0.02


def write_sample_reports(path: Path, language: str, count: int = 4000, seed: int = 0) -> None:
    """Write a CSV of the two years up to yesterday. The seed fixes all but that last day."""
    wording = load_wording(language)
    random = Random(seed)
    schedule = sorted(_schedule(wording, count, random), key=lambda entry: -entry[0])
    today = date.today()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for number, (age, subject) in enumerate(schedule, start=1):
            text = _hurried(_sentences(wording, subject, random), random)
            category = wording.other_category if random.random() < MISFILED_SHARE else subject.category
            department = random.choice(subject.departments or wording.departments)
            writer.writerow((f"SYNTHETIC-{number:04}", today - timedelta(age), text, category, department))


def _schedule(wording: Wording, count: int, random: Random) -> Iterator[tuple[int, Subject]]:
    """Each report's age in days and its subject. The new subject grows commoner by the day."""
    new = round(count * NEW_SUBJECT_SHARE)
    for _ in range(new):
        yield 1 + int(random.triangular(0, NEW_SUBJECT_DAYS, mode=0)), wording.new_subject
    weights = [subject.weight for subject in wording.subjects]
    for subject in random.choices(wording.subjects, weights, k=count - new):
        yield random.randint(1, DAYS), subject


def _sentences(wording: Wording, subject: Subject, random: Random) -> list[str]:
    chances = [
        (0.25, ["{opening}"]),
        (1.0, subject.events),
        (0.7, subject.causes),
        (0.2, ["{circumstance}"]),
        (0.75, subject.outcomes),
        (0.5, ["{closing}"]),
    ]
    return [wording.fill(random.choice(part), random) for chance, part in chances if random.random() < chance]


def _hurried(sentences: list[str], random: Random) -> str:
    """Join the sentences as one of several kinds of typist would."""
    separator = random.choices([". ", ", ", ".", " - "], [75, 15, 5, 5])[0]
    if separator == ". ":
        sentences = [sentence[0].upper() + sentence[1:] for sentence in sentences]
    text = separator.join(sentences) + random.choice([".", ".", ""])
    text = re.sub(
        "[a-z]{6,}", lambda word: _typo(word[0], random) if random.random() < TYPO_RATE else word[0], text
    )
    return random.choices([text, text.lower(), text.upper()], [82, 15, 3])[0]


def _typo(word: str, random: Random) -> str:
    at = random.randrange(2, len(word) - 1)
    first, second = word[at], word[at + 1]
    dropped, doubled, swapped = second, first * 2 + second, second + first
    return word[:at] + random.choice([dropped, doubled, swapped]) + word[at + 2 :]
