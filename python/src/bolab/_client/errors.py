"""What the client raises."""


class StudyError(Exception):
    """A request was refused or could not be made. `status` is that of HTTP, or None if there was no answer."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class FinishedError(StudyError):
    """The study has no more trials to hand out, for the reason given."""
