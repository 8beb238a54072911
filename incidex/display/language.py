"""The languages of the page and the pack. A text is looked up by its English wording."""

import tomllib
from datetime import date
from functools import cache, lru_cache
from pathlib import Path

from babel import Locale, dates, numbers

from queries.periods import Interval

NAMES = {"en": "English", "nl": "Nederlands"}
_LOCALES = {"en": "en_GB", "nl": "nl_NL"}
_PERIODS = {"day": "d MMM y", "week": "d MMM y", "month": "MMM y", "quarter": "QQQ y", "year": "y"}


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self._locale = Locale.parse(_LOCALES[code])
        path = Path(__file__).with_name(f"{code}.toml")
        self.texts: dict[str, str] = {} if code == "en" else tomllib.loads(path.read_text(encoding="utf-8"))

    def say(self, text: str, /, **values: object) -> str:
        """A text that has no translation stays as it is."""
        text = self.texts.get(text, text)
        return text.format(**values) if values else text

    def count(self, n: int, one: str, many: str, /, **values: object) -> str:
        return self.say(one if n == 1 else many, n=self.number(n), **values)

    def number(self, value: float | None, decimals: int = 0) -> str:
        return "–" if value is None else _number(value, decimals, self._locale)

    def day(self, day: date | None) -> str:
        return self.period(day, "day") if day else self.say("no date")

    def month(self, month: date) -> str:
        return dates.format_date(month, "LLLL y", self._locale)

    def period(self, start: date, interval: Interval = "month") -> str:
        return dates.format_date(start, _PERIODS[interval], self._locale)


@lru_cache(maxsize=10_000)
def _number(value: float, decimals: int, locale: Locale) -> str:
    return numbers.format_decimal(value, f"#,##{0:.{decimals}f}", locale)


@cache
def _language(code: str) -> Language:
    return Language(code)


def first_known(*codes: str | None) -> Language:
    return _language(next((code for code in codes if code in NAMES), None) or "en")


def column_title(path: str) -> str:
    """`labels.body_part` reads as `Body part`."""
    return path.rpartition(".")[2].replace("_", " ").capitalize()
