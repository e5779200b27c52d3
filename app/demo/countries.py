"""The demo's facts: countryinfo's countries, with currencies, languages and their names from Babel."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from babel import Locale
from babel.languages import get_official_languages
from babel.numbers import get_territory_currencies
from countryinfo import all_countries

from ...annotations import ALIAS, Fact, name_key

PAPER_EXAMPLE = Fact("Australia", "time zone", "Central Western Time Zone")
_ENGLISH = Locale("en")
_FORMAL_NAME = re.compile(r"[A-Z][\w' ]+ (of [\w' -]+|Republic)")

Country = Mapping[str, Any]


def country_facts() -> Iterator[Fact]:
    corrections = tomllib.loads(Path(__file__).with_name("corrections.toml").read_text("utf-8"))
    countries = _countries_by_code(left_out=corrections["left_out"])
    names = {code: corrections["names"].get(code, country["name"]) for code, country in countries.items()}
    for code, country in countries.items():
        for relation, values in _values(code, country).items():
            for value in corrections["values"].get(relation, {}).get(code, values):
                yield Fact(names[code], relation, value)
        yield from (Fact(names[code], ALIAS, alias) for alias in _aliases(code, country, names[code]))
    for one, other in _borders(countries, corrections["missing_borders"], corrections["false_borders"]):
        yield Fact(names[one], "shares border with", names[other])
    for name, aliases in corrections["aliases"].items():
        yield from (Fact(name, ALIAS, alias) for alias in aliases)
    yield PAPER_EXAMPLE


def _countries_by_code(left_out: list[str]) -> dict[str, Country]:
    """Some codes have a second record, under an old name or for a part of the country. The first counts."""
    countries: dict[str, Country] = {}
    for country in all_countries():
        record: Country = country.info()
        code = record.get("ISO", {}).get("alpha2")
        if code and code not in left_out:
            countries.setdefault(code, record)
    return countries


def _values(code: str, country: Country) -> dict[str, list[str]]:
    """countryinfo's currencies, languages and UTC offsets are stale, so these come from CLDR and the tz database."""
    capital, continent = country.get("capital"), country["region"]
    subregion = country.get("intermediateregion") or country["subregion"]
    if continent == "Americas":
        continent = "South America" if subregion == "South America" else "North America"
    languages = (language.partition("_")[0] for language in get_official_languages(code, de_facto=True))
    values = {
        "instance of": ["country"],
        "capital": capital if isinstance(capital, list) else [capital],
        "continent": [continent],
        "subregion": [subregion] if subregion != continent else [],
        "currency": [_ENGLISH.currencies[currency] for currency in get_territory_currencies(code)],
        "language": [_ENGLISH.languages.get(language) for language in languages],
        "time zone": [_standard_offset(zone) for zone in country.get("timezoneNames", [])],
        "calling code": [_calling_code(digits) for digits in country.get("callingCodes", []) if digits],
        "population": [country.get("population")],
        "area in square kilometres": [country.get("area")],
    }
    return {relation: [str(value) for value in found if value] for relation, found in values.items()}


def _standard_offset(zone: str) -> str:
    """Summer time is ahead of standard time, and falls in January or July."""
    times = (datetime(date.today().year, month, 1, tzinfo=ZoneInfo(zone)) for month in (1, 7))
    offset = min(times, key=lambda time: time.utcoffset() or timedelta()).strftime("%z")
    return f"UTC{offset[:3]}:{offset[3:]}"


def _calling_code(digits: str) -> str:
    """In North America, what follows the 1 is an area code."""
    return "+" + re.sub(r"^1-?(?=\d{3}$)", "1 ", digits)


def _aliases(code: str, country: Country, name: str) -> list[str]:
    """No ISO codes: names are matched without letter case, and IN, IS and CAN are words."""
    formal = [spelling for spelling in country.get("altSpellings", []) if _FORMAL_NAME.fullmatch(spelling)]
    spellings = [country["name"], _ENGLISH.territories[code].replace("&", "and"), *formal]
    return [spelling for spelling in spellings if name_key(spelling) != name_key(name)]


def _borders(countries: dict[str, Country], missing: list[list[str]], false: list[list[str]]) -> list[tuple[str, str]]:
    """Each border, both ways round."""
    short = {country["ISO"]["alpha3"]: code for code, country in countries.items()}
    listed = {
        (code, short[neighbour])
        for code, country in countries.items()
        for neighbour in country.get("borders", [])
        if neighbour in short
    }
    agreed = {frozenset(pair) for pair in listed if pair[::-1] in listed}
    borders = agreed.union(map(frozenset, missing)).difference(map(frozenset, false))
    return sorted((one, other) for border in borders for one in border for other in border - {one})
