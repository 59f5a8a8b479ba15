import json

import pytest
from mcp import MCPError

from host import over_stdio

# Each tool's arguments, and something that its reply must hold.
READS = {
    "context": ({"task": "Plan the invoices"}, "Invoices are sent monthly"),
    "recall": ({"query": "invoices"}, "Invoices are sent monthly"),
    "check": ({"text": "Invoices are never sent monthly"}, '"id": "c-3"'),
    "status": ({}, '"id": "t-1"'),
    "why": ({"id": "c-1"}, "We never deploy on Fridays"),
    "list_tensions": ({}, '"id": "t-1"'),
    "get_packet": ({"source": "store"}, "Invoices are sent monthly"),
}
WRITES = {
    "remember": ({"text": "Lunch is at noon"}, '"outcome": "stored"'),
    "report_tension": ({"claimA": "Tabs indent code", "claimB": "Spaces come first"}, '"t-2"'),
    "flag_conflict": ({"claimA": "c-1", "claimB": "c-2"}, '"id": "t-1"'),
    "resolve_tension": ({"id": "t-1"}, '"command": "atodds resolve t-1"'),
    "review_suspects": ({}, '"pairs": []'),
}
BAD_ARGUMENTS = [
    ("context", {"budget": "plenty"}, "budget"),
    ("recall", {}, "query"),
    ("recall", {"query": "deploy", "limit": 0}, "limit"),
    ("remember", {"text": ""}, "text"),
    ("remember", {"text": "Lunch is at noon", "confidence": 7}, "confidence"),
    ("remember", {"text": "Lunch is at noon", "tags": 5}, "tags"),
    ("check", {"text": "Lunch is at noon", "kind": "rumour"}, "kind"),
    ("status", {"verbose": True}, "verbose"),
    ("why", {"id": 1}, "id"),
    ("list_tensions", {"status": "angry"}, "status"),
    ("report_tension", {"claimA": "c-1"}, "claimB"),
    ("flag_conflict", {"claimA": "c-1", "claimB": "Lunch is at noon"}, "claimB"),
    ("resolve_tension", {"id": "c-1"}, "id"),
    ("resolve_tension", {"id": "t-1", "outcome": "newest"}, "outcome"),
    ("resolve_tension", {"id": "t-1", "outcome": "a_wins"}, "reason"),
    ("review_suspects", {"source": "web"}, "source"),
    ("get_packet", {"source": "web"}, "source"),
    ("answer_packet", {"reply": "{}"}, "id"),
]


async def call_each(host, calls):
    for tool, (arguments, expected) in calls.items():
        assert expected in json.dumps(await host.call(tool, **arguments)), tool


async def test_the_tools_are_listed_with_flat_schemas(workspace, era):
    async with over_stdio(workspace, era) as host:
        tools = (await host.client.list_tools()).tools
    assert sorted(tool.name for tool in tools) == sorted([*READS, *WRITES, "answer_packet"])
    assert {tool.name for tool in tools if tool.annotations.read_only_hint} == set(READS)
    for tool in tools:
        assert tool.description
        for field in tool.input_schema["properties"].values():
            assert field["type"] in ["string", "integer", "number", "boolean", "array"], tool.name


async def test_read_only_tools_answer_and_change_nothing(disputed, era):
    disputed.as_person("remember", "Invoices are sent monthly")
    # Only a claim with a neighbour goes in a packet.
    disputed.as_person("remember", "Invoices carry the order number")
    before = disputed.claims_and_tensions()
    async with over_stdio(disputed, era) as host:
        await call_each(host, READS)
    assert disputed.claims_and_tensions() == before


async def test_writing_tools_answer_and_write(disputed, era):
    async with over_stdio(disputed, era) as host:
        await call_each(host, WRITES)
    writers = [claim["assertedBy"]["kind"] for claim in disputed.records("claim")]
    assert writers == ["human", "human", "agent", "agent", "agent"]


async def test_a_bad_argument_is_a_tool_error_that_names_it(disputed, era):
    before = disputed.claims_and_tensions()
    async with over_stdio(disputed, era) as host:
        for tool, arguments, field in BAD_ARGUMENTS:
            error = await host.error_of(tool, **arguments)
            assert error["code"] == "invalid_input", (tool, error)
            assert f"`{field}`" in error["message"], (tool, error)
    assert disputed.claims_and_tensions() == before


async def test_an_unknown_tool_is_a_protocol_error(workspace, era):
    async with over_stdio(workspace, era) as host:
        with pytest.raises(MCPError, match='there is no tool "confirm"'):
            await host.client.call_tool("confirm", {"id": "c-1"})
