"""Numbers and dates, as people write them in questions and in facts."""

import re
from functools import lru_cache

Value = tuple[float, ...]  # a number alone; or a year, perhaps with its month and day

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
)  # fmt: skip
UNDER_TWENTY = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SMALL_NUMBERS = dict(zip(UNDER_TWENTY + TENS, (*range(20), *range(20, 100, 10)), strict=True))
SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
SHORT_SCALES = {"k": 1e3, "K": 1e3, "M": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9}  # a small m is metres

_MONTH_NUMBERS = {month[:letters]: number for letters in (9, 4, 3) for number, month in enumerate(MONTHS, 1)}
_MONTH = rf"(?i:{'|'.join(_MONTH_NUMBERS)})"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = rf"\d{{4}}[-/]\d\d(?:[-/]\d\d(?:T[\d:.+Z-]+)?)?|(?:{_DAY} (?:of )?)?{_MONTH}\.? (?:{_DAY},? )?\d{{4}}"
_SCALE = rf"(?i:{'|'.join(SCALES)})"
_SMALL = rf"(?i:{'|'.join(SMALL_NUMBERS)})\b"
_GROUPED = r"\d{1,3}(?:,\d\d)*(?:[, \u00a0\u202f'’]\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3}){2,}"
_DIGITS = rf"[-−+]?[$€£¥]?(?:{_GROUPED}|\d+,\d\d?|\d*\.?\d+(?:[eE][-+]?\d+)?)(?![.,]?\d)"
_NUMBER = (
    rf"{_DIGITS}(?:(?: ?{_SCALE})+\b| ?(?:{'|'.join(SHORT_SCALES)})\b)?"
    rf"|(?:{_SMALL}|(?i:half a|a)(?= {_SCALE}))(?:[ -](?:{_SMALL}|{_SCALE}\b))*"
)
_IN_TEXT = re.compile(rf"(?<![\w.:+-])(?:{_DATE}|{_NUMBER})(?!st\b|nd\b|rd\b|th\b|\d)")
_WHOLE_DATE = re.compile(_DATE)
_WITH_UNIT = re.compile(rf"(?P<number>{_NUMBER}) ?(?:[%°$€£a-zμ][\w²³/.%° ]{{0,24}}|[A-Z]{{1,3}})?")


def values_in(text: str) -> list[tuple[int, int]]:
    """The code point ranges of a text's numbers and dates."""
    return [found.span() for found in _IN_TEXT.finditer(text)]


@lru_cache(maxsize=50_000)
def read_date(text: str) -> Value | None:
    """A bare year is a number."""
    if not _WHOLE_DATE.fullmatch(text := text.strip()):
        return None
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    if month := re.search(_MONTH, text):
        return numbers[-1], _MONTH_NUMBERS[month[0].lower()], *numbers[:-1]
    return tuple(numbers[:3]) if numbers[1] <= 12 else None


@lru_cache(maxsize=50_000)
def read_number(text: str) -> float | None:
    """A unit after it is passed over, and never converted."""
    found = _WITH_UNIT.fullmatch(text.strip())
    if not found:
        return None
    written, total, part = found["number"], 0.0, 0.0
    if digits := re.match(_DIGITS, written):
        part, written = _digits(digits[0]), written[digits.end() :]
    for word in re.findall(r"(?i)half a|[a-z]+", written):
        scale = SHORT_SCALES.get(word) or SCALES.get(word.lower())
        if scale is None:
            part += {"a": 1, "half a": 0.5, **SMALL_NUMBERS}[word.lower()]
        elif scale < 1000:
            part *= scale
        else:
            total, part = (total + part * scale, 0) if part else (total * scale, 0)
    return float(f"{total + part:.15g}")  # 8.2 million is 8,200,000, and not a hair under


def _digits(written: str) -> float:
    if re.search(r",\d\d?$", written) or written.count(".") > 1:  # the continental way: 1.234.567 and 3,5
        written = written.replace(".", "").replace(",", ".")
    return float(re.sub(r"[^\d.eE+-]", "", written.replace("−", "-")))


def read_value(text: str) -> Value | None:
    number = None if (date := read_date(text)) else read_number(text)
    return date if number is None else (number,)


def could_be_a_year(value: Value) -> bool:
    return value[0] == int(value[0]) and 1000 <= value[0] <= 2200


def compared(first: Value, second: Value) -> int:
    """-1, 0 or 1, at the precision of the less precise: June 1990 is neither before nor after 1990."""
    shared = min(len(first), len(second))
    return (first[:shared] > second[:shared]) - (first[:shared] < second[:shared])
