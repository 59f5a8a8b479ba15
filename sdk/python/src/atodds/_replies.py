"""What came back, as a value or an error."""

from typing import Any

import httpx

from ._call import Call
from ._errors import AtoddsError
from ._retry import parse_retry_after


def read_reply(call: Call, response: httpx.Response, token: str) -> Any:
    if response.is_success and not call.replies_with_json:
        return response.text
    try:
        body = response.json()
    except ValueError:
        body = None
    if response.is_success and isinstance(body, dict):
        return body

    status = response.status_code
    retry_after = parse_retry_after(response.headers.get("Retry-After"))
    match body:
        case {"code": str(code), "detail": str(detail)}:
            hint = redact(body["hint"], token) if isinstance(body.get("hint"), str) else None
            raise AtoddsError(status, code, redact(detail, token), hint, retry_after)
    # The body is left out, since a gateway's error page may quote the request's headers.
    detail = f"the reply, with status {status}, is not from the atodds API"
    hint = "redirects are not followed; give the final URL" if response.is_redirect else None
    raise AtoddsError(status, "unexpected_reply", detail, hint, retry_after)


def no_reply(error: httpx.RequestError, token: str) -> AtoddsError:
    code = "timeout" if isinstance(error, httpx.TimeoutException) else "network"
    return AtoddsError(None, code, redact(f"no reply from the server: {error!r}", token))


def redact(text: str, token: str) -> str:
    return text.replace(token, "[token]")
