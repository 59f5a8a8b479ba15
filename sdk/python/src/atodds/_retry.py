"""Whether to try a call again, and when."""

import random
import time
from email.utils import parsedate_to_datetime

from ._call import Call
from ._errors import AtoddsError

FIRST_BACKOFF = 0.25
LONGEST_BACKOFF = 8.0
LONGEST_RETRY_AFTER = 60.0


def delay_before_retry(call: Call, error: AtoddsError, retries: int) -> float | None:
    """In seconds, or None if the call must not be tried again."""
    nothing_was_done = error.status == 429
    may_pass = error.status in (None, 502, 503, 504)
    if not (nothing_was_done or (may_pass and call.is_safe_to_repeat)):
        return None
    asked = error.retry_after or 0.0
    if asked > LONGEST_RETRY_AFTER:
        return None
    backoff = min(LONGEST_BACKOFF, FIRST_BACKOFF * 2.0 ** min(retries, 16))
    # On top of Retry-After, so that callers who were refused together do not return together.
    return asked + random.uniform(backoff / 2, backoff)


def parse_retry_after(header: str | None) -> float | None:
    if header is None:
        return None
    if header.isdecimal():
        return float(header)
    try:
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
