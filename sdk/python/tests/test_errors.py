import json
import pickle
import traceback
from threading import Event

import httpx
import pytest
from loopback import Loopback, Reply

from atodds import Atodds, AtoddsError


def test_an_error_has_the_fields_of_the_problem(memory):
    with pytest.raises(AtoddsError) as caught:
        memory.settings.set("nonsense", 1)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, error.code) == (400, "invalid_input")
    assert "nonsense" in error.detail
    assert error.hint and error.hint in str(error)


def test_a_path_parameter_is_encoded(proxied, proxy):
    with pytest.raises(AtoddsError):
        proxied.claims.get("c-1/why?é#")
    assert proxy.requests[0].path == "/v1/claims/c-1%2Fwhy%3F%C3%A9%23"


def test_a_redirect_is_not_followed(server, proxy):
    proxy.faults = [Reply(307, {"Location": proxy.url + "/v1/health"})]
    with httpx.Client(follow_redirects=True) as http, pytest.raises(AtoddsError) as caught:
        Atodds(proxy.url, server.token, http_client=http).stats()
    assert (caught.value.status, caught.value.code) == (307, "unexpected_reply")
    assert len(proxy.requests) == 1


def test_a_page_that_is_not_json_is_an_error(proxied, proxy):
    proxy.faults = [Reply(200, body=b"<h1>Sign in</h1>")]
    with pytest.raises(AtoddsError, match="unexpected_reply"):
        proxied.stats()


def test_a_silent_server_times_out():
    done = Event()
    with (
        Loopback(lambda _: done.wait(10) and None) as silent,
        Atodds(silent.url, "secret", timeout=0.05, max_retries=0) as memory,
        pytest.raises(AtoddsError) as caught,
    ):
        memory.stats()
    done.set()
    assert (caught.value.status, caught.value.code) == (None, "timeout")


def test_the_token_is_in_no_error_or_repr(server, proxied, proxy):
    token = server.token
    echo = json.dumps({"code": "forbidden", "detail": token, "hint": token}).encode()
    proxy.faults = [Reply(403, body=echo), Reply(400, body=token.encode())]
    shown = [repr(proxied), repr(vars(proxied))]
    for fail in (
        proxied.stats,
        proxied.stats,
        lambda: Atodds(token, server.url),
        lambda: Atodds(server.url, f"{token}\nmore"),
    ):
        with pytest.raises((AtoddsError, ValueError)) as caught:
            fail()
        shown += [repr(caught.value), *traceback.format_exception(caught.value)]
    assert token not in "".join(shown)


@pytest.mark.parametrize(
    ("name", "value"),
    [("url", None), ("url", "127.0.0.1"), ("token", None), ("project", ""), ("max_retries", -1)],
)
def test_bad_settings_are_refused_at_once(server, name, value):
    with pytest.raises(ValueError, match=name):
        Atodds(**{"url": server.url, "token": server.token, name: value})
