"""The errors we raise on purpose. Their text is shown to people, so it names the cause and holds no secret."""


class LessonflowError(Exception):
    """Something that a person has to mend; trying again would not help."""


class TransientError(LessonflowError):
    """Something that may pass, such as a timeout or a 503."""
