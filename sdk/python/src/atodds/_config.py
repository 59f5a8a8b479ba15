"""Where calls go, and how long they may take."""

import os
import re
from dataclasses import dataclass

import httpx


@dataclass(frozen=True)
class Config:
    url: str
    project: str | None
    timeout: float | None
    max_retries: int

    def __post_init__(self) -> None:
        if not is_server_url(self.url):
            # The value is not repeated, in case it is the token.
            raise ValueError(
                "url (or ATODDS_URL) must be an http or https URL, with no user, query or fragment"
            )
        if self.project == "":
            raise ValueError("project cannot be empty")
        if self.max_retries < 0:
            raise ValueError("max_retries cannot be negative")


def is_server_url(text: str) -> bool:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return False
    has_extras = url.userinfo or "?" in text or "#" in text
    return url.scheme in ("http", "https") and bool(url.host) and not has_extras


def given_or_environment(given: str | None, variable: str) -> str | None:
    return given if given is not None else os.environ.get(variable) or None


def checked_token(token: str | None) -> str:
    """Refuses what httpx would refuse later, since its error would quote the header."""
    token = (token or "").strip()
    if not re.fullmatch("[!-~]+", token):
        raise ValueError("token (or ATODDS_TOKEN) must be set, to printable ASCII with no spaces")
    return token
