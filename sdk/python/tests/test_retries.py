import time
from email.utils import formatdate

import pytest
from loopback import Reply
from proxy import DROP_REPLY

from atodds import AtoddsError


def test_a_write_whose_reply_is_lost_is_done_once(proxied, proxy, memory):
    proxy.faults = [DROP_REPLY]
    receipt = proxied.remember("The timeout is 30 s")
    first, second = proxy.header("idempotency-key")
    assert first and first == second
    # A second write would have been merged into the first, and logged.
    assert receipt["outcome"] == "stored"
    assert [it["kind"] for it in memory.events.iterate()] == ["claim_asserted"]


def test_each_call_has_its_own_key_unless_one_is_given(proxied):
    text = "The timeout is 30 s"
    first = proxied.remember(text, idempotency_key="job 1/é")
    assert proxied.remember(text, idempotency_key="job 1/é") == first
    assert proxied.remember(text)["outcome"] == "merged"
    assert proxied.remember("The logo is green")["outcome"] == "stored"


@pytest.mark.parametrize("fault", [DROP_REPLY, Reply(502), Reply(503), Reply(504)])
def test_only_what_is_safe_is_repeated(proxied, proxy, waits, project, fault):
    proxy.faults = [fault]
    assert proxied.context()["entries"] == []
    assert proxy.header("idempotency-key") == [None, None]

    proxy.faults = [fault]
    with pytest.raises(AtoddsError):
        proxied.actors.add(project, kind="agent")
    assert len(proxy.requests) == 3


def test_anything_is_repeated_after_the_wait_that_a_429_asks_for(proxied, proxy, project):
    proxy.faults = [Reply(429, {"Retry-After": "1"})]
    start = time.monotonic()
    assert proxied.actors.add(project, kind="agent")["actor"]["name"] == project
    assert time.monotonic() - start >= 1
    assert len(proxy.requests) == 2


def test_retry_after_may_be_a_date_or_nonsense(proxied, proxy, waits):
    date = formatdate(time.time() + 30, usegmt=True)
    proxy.faults = [Reply(429, {"Retry-After": it}) for it in (date, "soon")]
    proxied.stats()
    assert 20 < waits[0] < 31
    assert waits[1] < 1


def test_a_long_wait_is_left_to_the_caller(proxied, proxy, waits):
    proxy.faults = [Reply(429, {"Retry-After": "3600"})]
    with pytest.raises(AtoddsError) as caught:
        proxied.stats()
    assert (caught.value.retry_after, waits) == (3600, [])


def test_retries_back_off_and_end(proxied, proxy, waits):
    proxy.faults = [Reply(503)] * 10
    with pytest.raises(AtoddsError) as caught:
        proxied.stats()
    assert (caught.value.status, len(proxy.requests)) == (503, 4)
    assert 0 < waits[0] < waits[1] < waits[2] <= 1


def test_a_failure_of_the_store_is_not_repeated(proxied, proxy):
    proxy.faults = [Reply(500)]
    with pytest.raises(AtoddsError):
        proxied.stats()
    assert len(proxy.requests) == 1
