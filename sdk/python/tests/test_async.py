import asyncio
import time

import pytest
from proxy import DROP_REPLY

from atodds import AsyncAtodds, AtoddsError


def test_writes_are_retried_and_lists_iterated(server, proxy, project):
    async def scenario():
        async with AsyncAtodds(proxy.url, server.token, project) as memory:
            proxy.faults = [DROP_REPLY]
            assert (await memory.remember("The timeout is 30 s"))["outcome"] == "stored"
            assert (await memory.remember("The timeout is 60 s"))["outcome"] == "disputed"
            assert [it["id"] async for it in memory.claims.iterate(limit=1)] == ["c-2", "c-1"]

    asyncio.run(scenario())


def test_a_user_is_renewed_once_and_deleted(server, project, monkeypatch):
    async def scenario():
        async with AsyncAtodds(server.url, server.token) as memory:
            user = await memory.for_user(project)
            first = await user.agent.current_token()
            monkeypatch.setattr("atodds._async.lease.time", lambda: time.time() + 3570)
            [renewed] = set(await asyncio.gather(*(user.agent.current_token() for _ in range(4))))
            assert renewed != first

            await memory.delete_user(project)
            with pytest.raises(AtoddsError, match="unauthenticated"):
                await user.person.stats()

    asyncio.run(scenario())
