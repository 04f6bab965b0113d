import pytest
from hypothesis import given
from hypothesis import strategies as st

from lessonflow.delivery import pages

LINES = st.lists(st.sampled_from("abcdef"), unique=True).map(lambda keys: {pages.mark_of(key): key * 9 for key in keys})
PEOPLES_TEXT = st.lists(st.sampled_from(["\ufeff", "# Notes", "\n", "\r\n", " ", "Заметка", "* item", "-->"])).map(
    "".join
)


@given(PEOPLES_TEXT, LINES, LINES)
def test_each_line_is_added_once_and_other_text_is_kept(text, first, second):
    page = pages.with_lines(pages.with_lines(text, first), second)
    assert page.startswith(text)
    assert all(page.count(line) == 1 for line in (first | second).values())
    assert pages.with_lines(page, first | second) == page
    assert pages.marks_in(pages.without_lines(page, set(first))) == {*first, *second}


def test_a_page_saved_with_crlf_stays_so():
    page = pages.with_lines("# Title\n", {"a" * 12: "one"}).replace("\n", "\r\n")
    assert "\n" not in pages.with_lines(page, {"b" * 12: "two"}).replace("\r\n", "")


def test_a_note_below_the_ledger_keeps_a_paragraph_of_its_own():
    page = pages.with_lines(pages.with_lines("# Title\n", {"a" * 12: "one"}) + "A note.\n", {"b" * 12: "two"})
    assert "-->\n\nA note.\n\n* two" in page


@pytest.mark.parametrize(
    ("title", "place"),
    [
        ("Lessons-Learned-2027-01", ("2027-01", 1)),
        ("lessons-learned-2027-01-12", ("2027-01", 12)),
        ("Lessons-Learned-2027-01-02", None),
        ("Lessons-Learned", None),
    ],
)
def test_titles(title, place):
    assert pages.place_of(title) == place
