"""Writes claims as an atodds export, which `restore` loads without checking them."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from workload import Claim

PERSON = {"name": "ada", "kind": "human"}
AGENT = {"name": "assistant", "kind": "agent"}
# Short enough that no claim is stale.
HISTORY = timedelta(days=20)


def records(number: int, claim: Claim, moment: datetime) -> list[object]:
    """A tenth of the claims are a person's, and so confirmed."""
    by = PERSON if number % 10 == 0 else AGENT
    at = moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
    stored = {
        "id": f"c-{number}",
        "text": claim.text,
        "tags": [],
        "kind": claim.kind,
        "layer": "memory",
        "strength": 50,
        "scope": {"paths": [], "when": None},
        "confidence": 0.5,
        "loadBearing": False,
        "relayed": False,
        "assertedBy": by,
        "assertedAt": at,
        "confirmedBy": by if by is PERSON else None,
        "verifiedAt": at,
        "status": "active",
        "notes": [],
        "purged": False,
        "sources": [{"by": by, "relayed": False, "lastAt": at, "times": 1}],
        "usage": {"count": 0, "lastAt": None},
    }
    event = {"seq": number, "at": at, "by": by, "kind": "claim_asserted", "to": "active"}
    return [{"claim": stored}, {"event": event | {"claim": stored["id"]}}]


def write_export(claims: list[Claim], path: Path) -> None:
    count, start = len(claims), datetime.now(UTC) - HISTORY
    lines: list[object] = [{"lastIds": {"claims": count, "tensions": 0, "events": count}}]
    for number, claim in enumerate(claims, 1):
        lines += records(number, claim, start + HISTORY * number / count)
    lines = [{"format": "atodds-export", "version": 1}, *lines, {"end": {"lines": len(lines)}}]
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines), encoding="utf-8")
