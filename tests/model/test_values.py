import pytest

from hoplens.model.values import compared, read_value, values_in


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10,305,564", (10_305_564,)), ("10 305 564", (10_305_564,)), ("10.305.564", (10_305_564,)),
        ("1,03,05,564", (10_305_564,)), ("200 million", (2e8,)), ("8.2 million", (8_200_000,)), ("$3.5bn", (3.5e9,)),
        ("3,5", (3.5,)), ("−12.5", (-12.5,)), ("1e6", (1e6,)), ("40k", (40_000,)), ("652 km²", (652,)), ("12 m", (12,)),
        ("45%", (45,)), ("half a million", (5e5,)), ("two hundred thousand", (2e5,)), ("twenty-five", (25,)),
        ("one million five hundred thousand", (1.5e6,)), ("1971", (1971,)), ("1971-05-04", (1971, 5, 4)),
        ("4 May 1971", (1971, 5, 4)), ("Sept. 4th, 1971", (1971, 9, 4)), ("May 1971", (1971, 5)),
        ("1971-05-04T10:00:00Z", (1971, 5, 4)),
        ("UTC+02:00", None), ("12 Angry Men", None), ("1.2.3", None), ("Seven Samurai", None), ("", None),
    ],
)  # fmt: skip
def test_values_are_read_as_people_write_them(text, value):
    assert read_value(text) == value


def test_values_are_found_in_a_question():
    text = "Which 3rd-tier towns in UTC+02:00, founded before 4 May 1971, have 1,200 or 2.5 million people?"
    assert [text[start:end] for start, end in values_in(text)] == ["4 May 1971", "1,200", "2.5 million"]


def test_a_date_is_neither_before_nor_after_its_own_year():
    assert [compared((1990, 6), (year,)) for year in (1989, 1990, 1991)] == [1, 0, -1]
