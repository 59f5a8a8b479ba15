import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from atodds import Atodds, AtoddsError, user_project

NEARLY_EXPIRED, EXPIRED = 3570, 4000


@pytest.fixture
def skip_ahead(monkeypatch):
    return lambda seconds: monkeypatch.setattr(
        "atodds._sync.lease.time", lambda: time.time() + seconds
    )


@pytest.fixture
def user_id(project):
    return f"../{project} é@example.com"


def assert_is_gone(user, memory):
    for call in (user.agent.stats, user.person.stats, user.person.current_token):
        with pytest.raises(AtoddsError) as caught:
            call()
        assert caught.value.status == 401
    assert {"key": user.project} not in list(memory.projects.iterate())


def test_the_project_is_a_digest_of_the_id():
    assert user_project("abc") == "user-ba7816bf8f01cfea414140de5dae2223"
    with pytest.raises(ValueError, match="empty"):
        user_project("")


def test_users_are_kept_apart(memory, user_id):
    user, other = memory.for_user(user_id), memory.for_user(user_id + "2")
    user.agent.remember("The timeout is 30 s")
    assert other.agent.claims.list()["claims"] == memory.claims.list()["claims"] == []
    assert len(memory.for_user(user_id).person.claims.list()["claims"]) == 1


def test_the_agent_cannot_act_as_the_person(memory, user_id):
    user = memory.for_user(user_id)
    claim = user.agent.remember("The timeout is 30 s")["claim"]
    with pytest.raises(AtoddsError, match="forbidden"):
        user.agent.claims.confirm(claim["id"])
    assert user.person.claims.confirm(claim["id"])["humanConfirmed"]


def test_a_token_can_be_handed_on(server, memory, user_id):
    user = memory.for_user(user_id, expires_in=600)
    current = user.person.current_token()
    assert 590 < (current.expires_at - datetime.now(UTC)).total_seconds() <= 600
    assert current.token not in repr((current, user, vars(user.person)))
    with Atodds(server.url, current.token) as front_end:
        assert front_end.me()["project"] == user.project


def test_tokens_are_renewed_once_shortly_before_expiry(proxied, proxy, user_id, skip_ahead):
    user = proxied.for_user(user_id)
    first = user.agent.current_token()
    skip_ahead(3000)
    assert user.agent.current_token() == first
    skip_ahead(NEARLY_EXPIRED)
    with ThreadPoolExecutor(4) as pool:
        [renewed] = set(pool.map(lambda _: user.agent.current_token(), range(4)))
    assert renewed != first
    assert sum(it.path.endswith("/user-tokens") for it in proxy.requests) == 2


def test_a_client_outlives_its_first_token(memory, user_id):
    user = memory.for_user(user_id, expires_in=1)
    time.sleep(1.1)
    assert user.agent.me()["project"] == user.project


def test_nothing_is_renewed_after_delete_user(memory, user_id, skip_ahead):
    user = memory.for_user(user_id)
    user.agent.remember("The timeout is 30 s")
    memory.delete_user(user_id)
    skip_ahead(EXPIRED)
    assert_is_gone(user, memory)
    assert memory.for_user(user_id).agent.claims.list()["claims"] == []


def test_nothing_is_renewed_after_a_401(memory, proxied, user_id, skip_ahead):
    user = proxied.for_user(user_id)
    memory.delete_user(user_id)
    with pytest.raises(AtoddsError, match="unauthenticated"):
        user.agent.stats()
    skip_ahead(EXPIRED)
    assert_is_gone(user, memory)


def test_a_renewal_notices_a_deletion_by_another_client(memory, proxied, user_id, skip_ahead):
    user = proxied.for_user(user_id)
    memory.delete_user(user_id)
    skip_ahead(EXPIRED)
    assert_is_gone(user, memory)
