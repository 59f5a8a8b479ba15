"""One call of the API, apart from where it goes and who makes it."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote


@dataclass(frozen=True, repr=False)
class Call:
    verb: str
    path: str
    query: dict[str, Any] | None = None
    body: dict[str, Any] | None = None
    keyed: bool = False
    """The operation takes an Idempotency-Key."""
    idempotency_key: str | None = None
    repeatable: bool = False
    replies_with_json: bool = True

    @property
    def is_safe_to_repeat(self) -> bool:
        return self.keyed or self.repeatable or self.verb in ("GET", "PUT", "DELETE")


def fill_path(template: str, /, **parameters: str) -> str:
    for name, value in parameters.items():
        # Even when encoded, these would name another route.
        if value in ("", ".", ".."):
            raise ValueError(f"{name} cannot be {value!r}")
    return template.format_map({name: quote(it, safe="") for name, it in parameters.items()})


def without_none(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
