"""The official client, in the place of a coding agent's host."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types import ElicitResult

from workspace import BINARY

HANDSHAKE = "2025-11-25"
STATELESS = "2026-07-28"


def accepting(**content):
    return ElicitResult(action="accept", content=content)


class Host:
    """With no `answer`, the client offers no elicitation."""

    def __init__(self, server, era, answer):
        self.dialogs = []

        async def show(_context, dialog):
            self.dialogs.append(dialog)
            return answer

        # A pinned revision is taken on trust, while "auto" asks the server.
        self.client = Client(
            server,
            mode="legacy" if era == HANDSHAKE else "auto",
            elicitation_callback=show if answer else None,
            read_timeout_seconds=30,
        )

    async def call(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.structured_content or result.content[0].text

    async def error_of(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, (tool, arguments, result.content)
        return result.structured_content["error"]


@asynccontextmanager
async def _connect(server, era, answer):
    host = Host(server, era, answer)
    async with host.client:
        assert host.client.protocol_version == era
        yield host


def over_stdio(workspace, era, answer=None, **env):
    server = StdioServerParameters(
        command=BINARY, args=["mcp"], cwd=workspace.folder, env=workspace.env | env
    )
    return _connect(server, era, answer)


@asynccontextmanager
async def over_http(url, era, token, answer=None, on_response=None):
    async with (
        httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {token}"} if token else {},
            event_hooks={"response": [on_response] if on_response else []},
            trust_env=False,
        ) as http,
        _connect(streamable_http_client(f"{url}/mcp", http_client=http), era, answer) as host,
    ):
        yield host
