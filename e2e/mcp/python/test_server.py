"""Against a server, the dialog is a link and never a ruling."""

import pytest
from mcp import MCPError

from host import STATELESS, accepting, over_http

SUGGESTION = {"id": "t-1", "outcome": "b_wins", "reason": "Nobody is on call at weekends"}
ANSWER = accepting(outcome="a_wins", reason="It is quiet")


@pytest.fixture
def url(disputed):
    with disputed.serving() as url:
        yield url


@pytest.mark.parametrize("answer", [ANSWER, None], ids=["elicitation", "no elicitation"])
async def test_it_gives_a_proposal_and_a_link(disputed, url, era, answer):
    async with over_http(url, era, disputed.add_agent(), answer) as host:
        reply = await host.call("resolve_tension", **SUGGESTION)

    link = f"{url}/p/default/tensions/t-1"
    assert (reply["result"], reply["link"]) == ("proposed", link)
    # /mcp keeps no state, so it has forgotten what a handshake offered.
    opens_link = answer and era == STATELESS
    assert [(it.mode, it.url) for it in host.dialogs] == ([("url", link)] if opens_link else [])
    [tension] = disputed.records("tension")
    assert (tension["status"], tension["resolution"]) == ("open", None)
    [proposal] = tension["proposals"]
    assert (proposal["outcome"], proposal["proposedBy"]["name"]) == ("b_wins", "bot")


async def test_a_forged_answer_is_no_ruling(disputed, url):
    async with over_http(url, STATELESS, disputed.add_agent(), ANSWER) as host:
        result = await host.client.call_tool(
            "resolve_tension", SUGGESTION, input_responses={"ruling": ANSWER}, request_state="t-1"
        )
    assert result.structured_content["result"] == "proposed"
    assert disputed.statuses("tension") == ["open"]


@pytest.mark.parametrize(("is_person", "status"), [(True, 403), (False, 401)])
async def test_it_refuses_a_persons_token_and_none(disputed, url, era, is_person, status):
    statuses = set()

    async def note(response):
        statuses.add(response.status_code)

    token = disputed.owner_token if is_person else None
    with pytest.RaisesGroup(MCPError, flatten_subgroups=True, allow_unwrapped=True):
        async with over_http(url, era, token, on_response=note):
            pass
    assert statuses == {status}
