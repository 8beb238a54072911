"""What identifies a person is replaced by its kind, and the rest stays as it was written."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyzers.text.corpus import Corpus
from analyzers.text.masking.masker import Masker
from analyzers.text.names import Names, private_words

ENGLISH, DUTCH = Masker("en"), Masker("nl")
CASES = [str, str.lower, str.upper]


def check(masker, pairs, case):
    masked = masker.texts([case(text) for text in pairs])
    assert list(map(str.lower, masked)) == list(map(str.lower, pairs.values()))


@pytest.mark.parametrize("case", CASES)
def test_english(case):
    pairs = {
        "Mrs Okonkwo (DOB 3 March 1941, MRN 44-81923)": "Mrs [name] (DOB [birth date], MRN [number])",
        "Seen by Dr. J. O'Halloran-Diaz, who was told.": "Seen by Dr. [name], who was told.",
        "Margaret Kowalski, 12/03/1950, was upset.": "[name], [birth date], was upset.",
        "Mr Baker slipped. Baker was helped up.": "Mr [name] slipped. [name] was helped up.",
        "Call (212) 555-0187 or +44 7700 900123.": "Call [phone] or [phone].",
        "She lives at 14 Mill Lane, Leeds LS6 2AB.": "She lives at [address].",
        "Write to a.b@example.org about band K448192.": "Write to [email] about band [number].",
    }
    check(ENGLISH, pairs, case)


def test_the_longest_forms_are_found_after_any_length_of_prose():
    forms = {
        f"{'a' * 64}@example.org": "[email]",
        f"Burgemeestersvrouwtje Van der K{'a' * 24}boulevard 12": "[address]",
    }
    pairs = {
        f"{'so ' * words}{form}": f"{'so ' * words}{forms[form]}" for form in forms for words in range(50)
    }
    check(ENGLISH, pairs, str)


@pytest.mark.parametrize("case", CASES)
def test_a_letter_and_a_hyphen_open_a_name_only_before_one(case):
    pairs = {
        "X-ray showed a crack. Mr Kowalski had a T-bar.": "X-ray showed a crack. Mr [name] had a T-bar.",
        "Seen by J-Kowalski and J.-P. Okonkwo.": "Seen by [name] and [name].",
    }
    check(ENGLISH, pairs, case)


def test_each_text_has_its_own_words_that_are_shown():
    texts = pl.Series(["Mrs Okonkwo and Mr Kowalski"] * 3)
    assert ENGLISH(texts, shown=[["okonkwo"], [], ["kowalski"]]).to_list() == [
        "Mrs Okonkwo and Mr [name]",
        "Mrs [name] and Mr [name]",
        "Mrs [name] and Mr Kowalski",
    ]


@pytest.mark.parametrize("case", CASES)
def test_dutch(case):
    pairs = {
        "Mw. A. van der Zwaluw (geb. 12-03-1938) viel.": "Mw. [naam] (geb. [geboortedatum]) viel.",
        "Overlegd met Fatima Bouazizi, BSN 123456782.": "Overlegd met [naam], BSN [nummer].",
        "Dochter gebeld op 06 12 34 56 78.": "Dochter gebeld op [telefoon].",
        "Mw. gevallen, dhr. onrustig. Mevrouw viel.": "Mw. gevallen, dhr. onrustig. Mevrouw viel.",
        "Zij woont op Kerkstraat 12a, 3511 AB Utrecht.": "Zij woont op [adres].",
    }
    check(DUTCH, pairs, case)


@pytest.mark.parametrize("case", CASES)
def test_medicines_eponyms_doses_and_the_events_dates_stay(case):
    texts = [
        "Guillain-Barré syndrome after Tylenol 500 mg on 01-02-2026 14:30, lot 4938201.",
        "Has Parkinson's disease and a Foley catheter; heparin 500000 units, BP 120/80.",
        "She took 3 steps down the road and was found on the floor.",
    ]
    check(ENGLISH, {text: text for text in texts}, case)
    check(ENGLISH, {"Mr Foley has a Foley catheter.": "Mr [name] has a Foley catheter."}, case)


@pytest.mark.parametrize("cue", ["on", "tel"])
@pytest.mark.parametrize("after", [" 2 times", ". 3 calls", " (2x)", " 14:30", " 500 mg", " 12-03-2026"])
def test_a_phone_number_ends_before_the_next_figure(cue, after):
    numbers = ["020 7946 0958", "0612345678", "06 12 34 56 78", "+44 (0)20 7946 0958", "+31 6 1234 5678"]
    masked = ENGLISH.texts([f"rang {cue} {number}{after}" for number in numbers])
    assert set(masked) == {f"rang {cue} [phone]{after}"}


def test_no_digit_of_a_phone_number_is_left():
    numbers = ["+49 1701 234 56 78", "0031 6 12 34 56 78", "06 123456 78", "0 6 1 2 3 4 5 6 7 8", "4521"]
    assert set(ENGLISH.texts([f"tel {number} 2 times" for number in numbers[:3]])) == {"tel [phone] 2 times"}
    assert set(ENGLISH.texts([f"tel {number}" for number in numbers])) == {"tel [phone]"}
    assert ENGLISH.texts(["tel 020 7946 0958 020 7946 0959"]) == ["tel [phone] [phone]"]


def test_a_sites_own_names_patterns_and_words():
    masker = Masker("en", names=frozenset({"window"}), patterns=[r"zh-\d{3}"], kept=frozenset({"kowalski"}))
    assert masker.texts(["window saw ZH-123 on the Kowalski"]) == ["[name] saw [number] on the Kowalski"]


def test_a_colleague_in_very_many_reports_is_still_masked():
    texts = ["seen by dr vrazenko", *["vrazenko was told", "johnson was told"] * 4] * 100
    masker = Masker("en", Names(Corpus.of(texts), "en").table())
    assert masker.texts(texts[1:3]) == ["[name] was told"] * 2


@pytest.mark.parametrize("case", CASES)
def test_names_are_private_in_any_letter_case(case):
    texts = ["Mrs Quillfeather fell.", "Mr Wood fell.", "Gonzalez took the walker."]
    texts += ["Quillfeather and Wood were upset."] * 4
    assert private_words(Corpus.of(map(case, texts)), "en") == {"quillfeather", "wood", "gonzalez"}


def test_a_series_keeps_its_name_and_its_gaps():
    masked = ENGLISH(pl.Series("text", [None, "", " 12 ", "Mr Patel\n\nfell"]))
    assert (masked.name, masked.to_list()) == ("text", [None, "", " 12 ", "Mr [name]\n\nfell"])
    assert ENGLISH.texts([]) == []


@settings(max_examples=15)
@given(st.lists(st.text(st.characters(exclude_categories=["Cs", "Co"]), max_size=30), min_size=1, max_size=8))
def test_any_text_is_masked_the_same_in_any_company_and_else_unchanged(texts):
    masked = ENGLISH.texts(["Dr", *texts])[1:]
    assert masked[0] == ENGLISH.texts(texts[:1])[0]
    assert all(new == old or "[" in new for old, new in zip(texts, masked, strict=True))
