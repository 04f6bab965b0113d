"""What the hook needs to know of a lesson, worked out ahead of time."""

from lessonflow.learning.lesson import Lesson


def card_of(lesson: Lesson, causes: list[str]) -> bytes | None:
    return None
