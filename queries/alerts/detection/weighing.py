"""Tells a change in what happens from a change in how it is written, and weighs a finding by its harm.

A weight is added to the score, so one of 1 gives a subject ten times the allowance of false alarms.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from analyzers.text.grammar.dictionary import EVERYDAY, VERY_COMMON
from queries.alerts.detection.companions import Companion, companions
from queries.alerts.detection.families import NO_FAMILY
from queries.alerts.detection.finding import FEWEST_REPORTS, Finding, Term, is_over_share
from queries.alerts.detection.habits import REPLACES, Neighbours, are_copies, is_form_line
from queries.alerts.detection.pasted import Mask
from queries.alerts.detection.postings import Integers
from queries.alerts.detection.rises import LEAST_RISE
from queries.alerts.detection.timeline import Stretch, Timeline
from queries.alerts.detection.vocabulary import Vocabulary

# These were set on vaers_1990s and msha, with and without planted events and changes of wording.
HARM = 1.5  # it names a harm, or its reports are severe more often than others
ALL_SEVERE = 2.0  # on top of that, times the share of severe reports
BORNE_OUT = 0.0  # other words rose with it
ALONE, ALONE_AND_NEW = -2.0, -1.0  # nothing but its own count speaks for it
# Companions bear a finding out if their surprises add up to this. None counts for more than the second.
LEAST_SUPPORT, MOST_FROM_ONE = 2.5, 4.0
# A companion counts for this part if it is an ordinary word, and again if it stands in other sentences.
WEAK_COMPANION = 0.5
# Harms stand in each other's places in any list. So for one to have replaced another takes higher log-odds,
# also for each neighbour, and the other must have become rarer.
HARM_REPLACES, HARM_REPLACES_EACH = 2.0, 0.25
GIVES_WAY = 2  # standard errors: chance makes a smaller dip every few weeks, which would hide an outbreak
# A harm's weight lifts it over the bar only with this many reports, since rare harms are countless.
# Nor does it lift a common harm, whose count wanders, unless that stands out with a product.
FEWEST_LIFTED, MOST_EXPECTED_LIFTED = 4, 2.0
STORY_SHARE = 1 / 2  # a companion in this share of the reports is what they are about
NEW_FOR_DAYS = 182  # a word is new while it was hardly used before this
REPORTS_READ = 60
FEWEST_OF_A_HABIT = 4  # fewer uses of a companion look alike by chance
FEW_USES = 10
MOST_COMPANIONS = 6  # those in most of its reports are looked at


@dataclass(frozen=True, eq=False)
class Weighed:
    finding: Finding  # with the weights in its score, and its harms first among its terms
    is_harm: bool
    is_renamed: bool  # whether its terms are other than those that were tested
    about: list[Term]  # other words that rose, and that most of its reports have


@dataclass(frozen=True, eq=False)
class _Case:
    finding: Finding
    rows: Integers  # those that are read
    uses: Integers  # of its first term
    window: Stretch
    baseline: Stretch
    day: date


class Scales:
    def __init__(
        self, timeline: Timeline, vocabulary: Vocabulary, neighbours: Neighbours, is_severe: Mask | None
    ) -> None:
        self._timeline, self._vocabulary, self._is_severe = timeline, vocabulary, is_severe
        self._neighbours = neighbours

    def weigh(
        self, finding: Finding, day: date, least_score: float, learned: Mapping[Term, float]
    ) -> Weighed | None:
        """None if it is wording, or too weak. `learned` has the weights from people's decisions."""
        timeline, vocabulary, rows = self._timeline, self._vocabulary, finding.rows[-REPORTS_READ:]
        is_common = finding.expected > MOST_EXPECTED_LIFTED and finding.product is None
        if not finding.terms or (finding.score < least_score and (len(rows) < FEWEST_LIFTED or is_common)):
            return None
        baseline = timeline.year_before(day, finding.window_days + finding.days_ago)
        window = (baseline[1], timeline.end(day, finding.days_ago))
        case = _Case(finding, rows, timeline.uses(finding.terms[0], rows), window, baseline, day)
        is_harm = vocabulary.names_harm(finding.terms[0], case.uses)
        severity = self.severity(finding.rows, window[1])
        score = finding.score + learned.get(finding.terms[0], 0) + severity
        # Only a harm can make up for a score that is too low, so most findings need no closer look.
        if score + HARM * is_harm * (not severity) < least_score or self._is_wording(case, is_harm):
            return None

        others = np.concatenate([case.uses[:0], *(timeline.uses(term, rows) for term in finding.terms[1:])])
        lead = np.concatenate([case.uses + place for place in range(len(finding.terms[0]))])
        found = [
            one
            for one in companions(timeline, rows, lead, others, baseline, window[1])
            if one.family != finding.product and learned.get((one.family,), 0) > -np.inf
        ]
        found = sorted(found, key=lambda one: -one.share)[:MOST_COMPANIONS]
        if not is_harm:  # Other new habits neither bear it out nor name it.
            found = [
                one
                for one in found
                if len(one.uses) < FEWEST_OF_A_HABIT or not self._is_habit((one.family,), case)
            ]
        harms = [one for one in found if self._is_its_harm(one, finding)]
        if not severity:
            score += HARM if is_harm or harms else self._without_harm(case, found)
        if score < least_score:
            return None
        terms = [finding.terms[0], *(term for term in finding.terms[1:] if not self._is_habit(term, case))]
        terms = list(dict.fromkeys([self._name(case, is_harm, harms, found), *terms]))
        about: list[Term] = [(one.family,) for one in found if one.share >= STORY_SHARE]
        is_renamed = {*terms} != {*finding.terms}
        return Weighed(replace(finding, score=score, terms=terms), is_harm or bool(harms), is_renamed, about)

    def _name(self, case: _Case, is_harm: bool, harms: list[Companion], found: list[Companion]) -> Term:
        """A harm says most, and then a technical word."""
        finding, lead = case.finding, case.finding.terms[0]
        if is_harm:
            is_word = len(lead) == 1 and finding.kind not in ("group", "product")
            return self._in_full(lead[0], case.uses) if is_word else lead
        if harms:
            return self._in_full(harms[0].family, harms[0].uses)
        things = (
            (one.family,)
            for one in found
            if one.share >= STORY_SHARE
            and self._is_technical(one.uses)
            and not self._vocabulary.is_abbreviation(self._vocabulary.usual_word(one.uses), case.window[0])
        )
        return lead if self._is_technical(case.uses) else next(things, lead)

    def _is_technical(self, uses: Integers) -> bool:
        word = self._vocabulary.usual_word(uses)
        return self._vocabulary.could_name_a_thing(word) and bool(
            self._vocabulary.general[word] < VERY_COMMON
        )

    def severity(self, rows: Integers, end: int) -> float:
        if self._is_severe is None:
            return 0.0
        severe = int(self._is_severe[rows].sum())
        if is_over_share(severe, len(rows), float(self._is_severe[:end].mean())):
            return HARM + ALL_SEVERE * severe / len(rows)
        return 0.0

    def _is_its_harm(self, companion: Companion, finding: Finding) -> bool:
        is_own = companion.share >= STORY_SHARE or (companion.family,) in finding.terms
        return is_own and self._vocabulary.names_harm((companion.family,), companion.uses)

    def _in_full(self, family: int, uses: Integers) -> Term:
        return self._vocabulary.harm_phrase(uses) or (family,)

    def _is_wording(self, case: _Case, is_harm: bool) -> bool:
        term, is_of_product = case.finding.terms[0], case.finding.product is not None
        if self._vocabulary.denies_harm(case.uses):
            return True
        if is_of_product and is_harm:
            return False
        if len(term) > 1:
            # A phrase comes along with each word that rises, and that word has a test of its own.
            is_redundant = not is_harm and any(
                self._growth(family, case) >= LEAST_RISE or self._has_replaced(case.uses + place, case, False)
                for place, family in enumerate(term)
            )
            return is_redundant or is_form_line(self._timeline, case.uses)
        if case.finding.kind == "group" and self._growth(term[0], case) < LEAST_RISE:
            return is_form_line(self._timeline, case.uses)
        uses = self._recent_uses(case)
        return is_form_line(self._timeline, uses) or self._has_replaced(uses, case, is_harm)

    def _is_habit(self, term: Term, case: _Case) -> bool:
        """Of a finding's further terms."""
        uses = self._timeline.uses(term, case.rows)
        own = replace(case, finding=replace(case.finding, terms=[term]), uses=uses)
        return self._is_wording(own, self._vocabulary.names_harm(term, uses))

    def _recent_uses(self, case: _Case) -> Integers:
        """A word that is watched overall is also judged by its pasted uses, and by those outside a group."""
        finding = case.finding
        if finding.within or finding.product is not None:
            return case.uses
        rows = self._timeline.written.rows(finding.terms[0][0], *case.window)
        return self._timeline.uses(finding.terms[0], rows[-REPORTS_READ:])

    def _has_replaced(self, uses: Integers, case: _Case, is_harm: bool) -> bool:
        if not is_harm:
            return self._log_odds_of_replacing(uses, case) >= REPLACES
        before = self._neighbours.predecessor(uses, case.window[0])
        is_function_word = self._timeline.family_of_word[before.word] == NO_FAMILY
        is_likely = before.log_odds >= max(HARM_REPLACES, HARM_REPLACES_EACH * before.neighbours)
        return is_likely and bool(is_function_word or self._gave_way(before.word, case))

    def _log_odds_of_replacing(self, uses: Integers, case: _Case) -> float:
        """Also by the text of a year earlier, since the old word may be gone by now."""
        vocabulary = self._vocabulary
        found = [self._neighbours.predecessor(uses, start) for start in case.baseline]
        # Many uses have many odd neighbours, which blur the picture, so a few are judged apart too.
        samples = (uses[:FEW_USES], uses[-FEW_USES:]) if len(uses) > FEW_USES else ()
        found += [self._neighbours.predecessor(sample, case.window[0]) for sample in samples]
        if not case.finding.expected and vocabulary.is_coined(vocabulary.usual_word(uses)):
            # One brand that follows another is news.
            found = [one for one in found if not vocabulary.is_coined(one.word)]
        if vocabulary.could_name_a_thing(vocabulary.usual_word(uses)):
            # What stands where a harm does may be a harm that no list has.
            found = [
                one
                for one in found
                if not vocabulary.is_harm_word[one.word] or self._gave_way(one.word, case)
            ]
        return max((one.log_odds for one in found), default=-np.inf)

    def _gave_way(self, word: int, case: _Case) -> bool:
        now, expected = self._now_and_expected(int(self._timeline.family_of_word[word]), case)
        return bool(now < expected - GIVES_WAY * np.sqrt(expected))

    def _growth(self, family: int, case: _Case) -> float:
        now, expected = self._now_and_expected(family, case)
        return now / expected

    def _now_and_expected(self, family: int, case: _Case) -> tuple[int, float]:
        now, before = (self._timeline.families.count(family, *own) for own in (case.window, case.baseline))
        return int(now), float((before + 1) * self._timeline.ratio(case.window, case.baseline))

    def _without_harm(self, case: _Case, found: list[Companion]) -> float:
        # One day's reports may have one author, whose every habit would bear out the others.
        if case.finding.kind != "cluster" and sum(map(self._support, found)) >= LEAST_SUPPORT:
            return BORNE_OUT
        if case.finding.kind == "group" and self._is_new_mix_with_harm(case):
            return BORNE_OUT
        if not self._could_be_a_subject(case):
            return -np.inf
        return ALONE if case.finding.expected else ALONE_AND_NEW

    def _is_new_mix_with_harm(self, case: _Case) -> bool:
        """Old words in a new combination. With a new word among them, that word is what made the group."""
        terms, timeline = case.finding.terms, self._timeline
        has_harm = any(self._vocabulary.names_harm(term, timeline.uses(term, case.rows)) for term in terms)
        before = timeline.families.count([term[0] for term in terms], 0, case.window[0] // 2)
        return has_harm and bool((before >= len(case.rows)).all())

    def _support(self, companion: Companion) -> float:
        weaknesses = (not self._is_technical(companion.uses)) + (not companion.shares_sentences)
        return min(companion.surprise, MOST_FROM_ONE) * WEAK_COMPANION**weaknesses

    def _could_be_a_subject(self, case: _Case) -> bool:
        """With nothing to bear it out, a word must at least look like the name of something."""
        vocabulary, finding = self._vocabulary, case.finding
        words = [vocabulary.usual_word(case.uses + place) for place in range(len(finding.terms[0]))]
        if finding.kind == "cluster" and not are_copies(self._timeline, case.rows):
            return False
        if len(words) > 1:
            return bool(
                vocabulary.could_be_noun[words].all() and (vocabulary.general[words] >= EVERYDAY).all()
            )
        (word,) = words
        # An everyday word has many senses, and rises whenever someone takes to it.
        before = self._timeline.families.count(
            finding.terms[0][0], 0, self._timeline.end(case.day, NEW_FOR_DAYS)
        )
        is_telling = before < FEWEST_REPORTS or not finding.expected or vocabulary.general[word] < VERY_COMMON
        is_name = vocabulary.could_name_a_thing(word) and not vocabulary.is_abbreviation(word, case.window[0])
        return bool(is_telling and is_name)
