"""What a failed call raises."""


class AtoddsError(Exception):
    """A call that the server refused, or that got no usable reply.

    Attributes:
        status: The HTTP status, or None if no reply came.
        code: One of `types.Code`, or `network`, `timeout` or `unexpected_reply`.
        detail: What went wrong.
        hint: What to do about it, if the server said.
        retry_after: The seconds that the server asked the caller to wait.
    """

    def __init__(
        self,
        status: int | None,
        code: str,
        detail: str,
        hint: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(status, code, detail, hint, retry_after)
        self.status = status
        self.code = code
        self.detail = detail
        self.hint = hint
        self.retry_after = retry_after

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}" + (f" ({self.hint})" if self.hint else "")
