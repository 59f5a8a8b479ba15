# Generated from docs/openapi.json by `./test --generate`. Do not edit.
"""A method for each operation of the API."""

from collections.abc import AsyncIterator, Sequence

from .. import types
from .._call import Call, fill_path, without_none
from .transport import AsyncTransport


class AsyncAudit:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def get(self) -> types.Audit:
        """Get what the last audit found, and whether one is due.

        It takes any token.
        """
        call = Call("GET", "/v1/audit")
        returned: types.Audit = await self._transport.send(call)
        return returned

    async def step(
        self, *, lines: Sequence[types.FileLine] | None = None, restart: bool | None = None
    ) -> types.Audit:
        """Make one step of an audit.

        Call it until `done` is true. It never closes a tension. It takes a member's or an
        owner's token.

        Args:
            lines: The directives of the project's instruction files, to look for rulings'
                losers in.
            restart: Checks every claim again, and not only those that are new to this judge.
        """
        call = Call(
            "POST",
            "/v1/audit",
            body=without_none({"lines": lines, "restart": restart}),
            repeatable=True,
        )
        returned: types.Audit = await self._transport.send(call)
        return returned


class AsyncClaims:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(
        self,
        *,
        author: str | None = None,
        confirmed: bool | None = None,
        count: bool | None = None,
        cursor: str | None = None,
        kind: types.Kind | None = None,
        layer: types.Layer | None = None,
        limit: int | None = None,
        search: str | None = None,
        status: types.ClaimStatus | None = None,
        tier: types.Tier | None = None,
    ) -> types.ClaimPage:
        """List claims.

        The newest come first or, with `search`, the best matches. It takes any token.

        Args:
            author: The actor who first said it.
            count: Adds `total` to the reply.
            cursor: `nextCursor` of the page before.
            search: Words, or a claim's id.
        """
        call = Call(
            "GET",
            "/v1/claims",
            query=without_none(
                {
                    "author": author,
                    "confirmed": confirmed,
                    "count": count,
                    "cursor": cursor,
                    "kind": kind,
                    "layer": layer,
                    "limit": limit,
                    "search": search,
                    "status": status,
                    "tier": tier,
                }
            ),
        )
        returned: types.ClaimPage = await self._transport.send(call)
        return returned

    async def iterate(
        self,
        *,
        author: str | None = None,
        confirmed: bool | None = None,
        count: bool | None = None,
        cursor: str | None = None,
        kind: types.Kind | None = None,
        layer: types.Layer | None = None,
        limit: int | None = None,
        search: str | None = None,
        status: types.ClaimStatus | None = None,
        tier: types.Tier | None = None,
    ) -> AsyncIterator[types.Claim]:
        """Every item of `list`. `limit` is the size of a page."""
        while True:
            page = await self.list(
                author=author,
                confirmed=confirmed,
                count=count,
                cursor=cursor,
                kind=kind,
                layer=layer,
                limit=limit,
                search=search,
                status=status,
                tier=tier,
            )
            for item in page["claims"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return

    async def get(self, id: types.ClaimId) -> types.Claim:
        """Get a claim.

        It takes any token.
        """
        call = Call("GET", fill_path("/v1/claims/{id}", id=id))
        returned: types.Claim = await self._transport.send(call)
        return returned

    async def why(self, id: types.ClaimId) -> types.Story:
        """Get a claim's provenance, tensions and events.

        It takes any token.
        """
        call = Call("GET", fill_path("/v1/claims/{id}/why", id=id))
        returned: types.Story = await self._transport.send(call)
        return returned

    async def confirm(
        self, id: types.ClaimId, *, idempotency_key: str | None = None
    ) -> types.ClaimDone:
        """Vouch for a claim, or verify it again.

        It takes the token of a person who may write.
        """
        call = Call(
            "POST",
            fill_path("/v1/claims/{id}/confirm", id=id),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.ClaimDone = await self._transport.send(call)
        return returned

    async def confirm_many(
        self, ids: Sequence[types.ClaimId], *, idempotency_key: str | None = None
    ) -> types.Confirmations:
        """Vouch for several claims.

        All are confirmed, or none. It takes the token of a person who may write.
        """
        call = Call(
            "POST",
            "/v1/confirmations",
            body={"ids": ids},
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.Confirmations = await self._transport.send(call)
        return returned

    async def enforce(
        self,
        id: types.ClaimId,
        *,
        ask: bool | None = None,
        commands: Sequence[str] | None = None,
        paths: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.ClaimDone:
        """Have coding agents' hooks stop the tool calls that go against a claim, and vouch
        for it.

        This replaces what it stopped before, so with no globs it stops nothing. It takes
        the token of a person who may write.

        Args:
            ask: Ask the person, instead of refusing the call.
            commands: Globs of shell commands. A command matches with or without further
                arguments.
            paths: Globs, from the project's root, of files that are not to be changed.
        """
        call = Call(
            "POST",
            fill_path("/v1/claims/{id}/enforce", id=id),
            body=without_none({"ask": ask, "commands": commands, "paths": paths}),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.ClaimDone = await self._transport.send(call)
        return returned

    async def retire(
        self, id: types.ClaimId, *, reason: str | None = None, idempotency_key: str | None = None
    ) -> types.ClaimDone:
        """Withdraw a claim.

        An agent may withdraw only what is unprotected and undisputed. It takes a member's
        or an owner's token.

        Args:
            reason: Needed if the claim is disputed, or another person's.
        """
        call = Call(
            "POST",
            fill_path("/v1/claims/{id}/retire", id=id),
            body=without_none({"reason": reason}),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.ClaimDone = await self._transport.send(call)
        return returned

    async def purge(
        self,
        id: types.ClaimId,
        *,
        dry_run: bool | None = None,
        everywhere: bool | None = None,
        reason: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.PurgedDone:
        """Erase a claim's text everywhere, for good.

        It takes the token of a person who may write.

        Args:
            dry_run: Only says what would be erased.
            everywhere: Also erases the reasons that hold a claim of under four words, which
                they may do by chance.
            reason: Needed if the claim is disputed, or another person's.
        """
        call = Call(
            "POST",
            fill_path("/v1/claims/{id}/purge", id=id),
            body=without_none({"dryRun": dry_run, "everywhere": everywhere, "reason": reason}),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.PurgedDone = await self._transport.send(call)
        return returned


class AsyncTensions:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(
        self,
        *,
        cursor: str | None = None,
        impact: types.Impact | None = None,
        limit: int | None = None,
        search: str | None = None,
        status: types.StatusFilter | None = None,
    ) -> types.TensionPage:
        """List tensions, most severe first.

        It takes any token.

        Args:
            cursor: `nextCursor` of the page before.
            search: Words that must all be in its sides, question or ruling.
        """
        call = Call(
            "GET",
            "/v1/tensions",
            query=without_none(
                {
                    "cursor": cursor,
                    "impact": impact,
                    "limit": limit,
                    "search": search,
                    "status": status,
                }
            ),
        )
        returned: types.TensionPage = await self._transport.send(call)
        return returned

    async def iterate(
        self,
        *,
        cursor: str | None = None,
        impact: types.Impact | None = None,
        limit: int | None = None,
        search: str | None = None,
        status: types.StatusFilter | None = None,
    ) -> AsyncIterator[types.Tension]:
        """Every item of `list`. `limit` is the size of a page."""
        while True:
            page = await self.list(
                cursor=cursor, impact=impact, limit=limit, search=search, status=status
            )
            for item in page["tensions"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return

    async def get(self, id: types.TensionId) -> types.Tension:
        """Get a tension, with both of its claims.

        It takes any token.
        """
        call = Call("GET", fill_path("/v1/tensions/{id}", id=id))
        returned: types.Tension = await self._transport.send(call)
        return returned

    async def why(self, id: types.TensionId) -> types.Story:
        """Get a tension with its events.

        It takes any token.
        """
        call = Call("GET", fill_path("/v1/tensions/{id}/why", id=id))
        returned: types.Story = await self._transport.send(call)
        return returned

    async def create(
        self,
        *,
        claim_a: types.SideInput,
        claim_b: types.SideInput,
        actionable_question: str | None = None,
        impact: types.Impact | None = None,
        idempotency_key: str | None = None,
    ) -> types.ReportedDone:
        """Record a tension by hand.

        A pair that has one returns it. An agent's report leaves only a suspect if it
        could take a protected claim out of service. It takes a member's or an owner's
        token.

        Args:
            impact: What an agent might do while it is open. By default it is rated from the
                texts.
        """
        call = Call(
            "POST",
            "/v1/tensions",
            body={"claimA": claim_a, "claimB": claim_b}
            | without_none({"actionableQuestion": actionable_question, "impact": impact}),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.ReportedDone = await self._transport.send(call)
        return returned

    async def flag(
        self, *, claim_a: types.ClaimId, claim_b: types.ClaimId, idempotency_key: str | None = None
    ) -> types.ReportedDone:
        """Say that two claims conflict, such as a new one and one of its `related`.

        It counts as a detection: two agents' notes are ranked, and an agent's is held
        against a person's. It takes a member's or an owner's token.
        """
        call = Call(
            "POST",
            "/v1/conflicts",
            body={"claimA": claim_a, "claimB": claim_b},
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.ReportedDone = await self._transport.send(call)
        return returned

    async def resolve(
        self,
        id: types.TensionId,
        *,
        outcome: types.Outcome,
        reason: str,
        pattern: str | None = None,
        reopen: bool | None = None,
        scope_a: types.ScopeInput | None = None,
        scope_b: types.ScopeInput | None = None,
        text: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.TensionDone:
        """Settle a tension, and say why.

        It takes the token of a person who may write.

        Args:
            outcome: A is the older claim.
            pattern: A lesson to keep and serve.
            reopen: If it is settled, reopens it and rules again in one step.
            scope_a: For `both_stand`. The side keeps its paths or its condition if that part
                is not given.
            scope_b: For `both_stand`. The side keeps its paths or its condition if that part
                is not given.
            text: The new claim, for `merged`.
        """
        call = Call(
            "POST",
            fill_path("/v1/tensions/{id}/resolve", id=id),
            body={"outcome": outcome, "reason": reason}
            | without_none(
                {
                    "pattern": pattern,
                    "reopen": reopen,
                    "scopeA": scope_a,
                    "scopeB": scope_b,
                    "text": text,
                }
            ),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.TensionDone = await self._transport.send(call)
        return returned

    async def propose(
        self,
        id: types.TensionId,
        *,
        outcome: types.Outcome,
        reason: str,
        pattern: str | None = None,
        relayed: bool | None = None,
        text: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.TensionDone:
        """Suggest a ruling.

        It changes nothing until a person makes it. It takes a member's or an owner's
        token.

        Args:
            relayed: The answer comes from a person's message.
            text: The new claim, for `merged`.
        """
        call = Call(
            "POST",
            fill_path("/v1/tensions/{id}/proposals", id=id),
            body={"outcome": outcome, "reason": reason}
            | without_none({"pattern": pattern, "relayed": relayed, "text": text}),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.TensionDone = await self._transport.send(call)
        return returned

    async def rate(
        self, id: types.TensionId, impact: types.Impact, *, idempotency_key: str | None = None
    ) -> types.TensionDone:
        """Change a tension's impact.

        It takes the token of a person who may write.
        """
        call = Call(
            "POST",
            fill_path("/v1/tensions/{id}/impact", id=id),
            body={"impact": impact},
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.TensionDone = await self._transport.send(call)
        return returned

    async def reopen(
        self, id: types.TensionId, *, reason: str | None = None, idempotency_key: str | None = None
    ) -> types.TensionDone:
        """Put both sides back in dispute.

        The earlier ruling is kept. It takes the token of a person who may write.
        """
        call = Call(
            "POST",
            fill_path("/v1/tensions/{id}/reopen", id=id),
            body=without_none({"reason": reason}),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.TensionDone = await self._transport.send(call)
        return returned

    async def delete(
        self, id: types.TensionId, *, reason: str, idempotency_key: str | None = None
    ) -> types.DeletedDone:
        """Remove a tension and its rulings, for good.

        No loser comes back. It takes the token of a person who may write.
        """
        call = Call(
            "DELETE",
            fill_path("/v1/tensions/{id}", id=id),
            body={"reason": reason},
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.DeletedDone = await self._transport.send(call)
        return returned


class AsyncPackets:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def issue(
        self, *, again: bool | None = None, cursor: str | None = None, limit: int | None = None
    ) -> types.PacketPage:
        """Get packets of the claims that no reader has read yet.

        Give each `prompt` to a strong model. It takes a member's or an owner's token.

        Args:
            again: Includes the claims that have been read already.
            cursor: `nextCursor` of the page before.
            limit: At most 10, which is the default.
        """
        call = Call(
            "POST",
            "/v1/packets",
            body=without_none({"again": again, "cursor": cursor, "limit": limit}),
            repeatable=True,
        )
        returned: types.PacketPage = await self._transport.send(call)
        return returned

    async def iterate_issue(
        self, *, again: bool | None = None, cursor: str | None = None, limit: int | None = None
    ) -> AsyncIterator[types.Packet]:
        """Every item of `issue`. `limit` is the size of a page."""
        while True:
            page = await self.issue(again=again, cursor=cursor, limit=limit)
            for item in page["packets"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return

    async def answer(
        self, *, packet: str, reply: str, idempotency_key: str | None = None
    ) -> types.AnsweredDone:
        """Hand in a model's reply to a packet.

        Its conflicts count as detections, with the caller's powers. It takes a member's
        or an owner's token.

        Args:
            packet: The packet's id.
            reply: The model's whole answer, which holds the JSON object that the prompt asks
                for.
        """
        call = Call(
            "POST",
            "/v1/answers",
            body={"packet": packet, "reply": reply},
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.AnsweredDone = await self._transport.send(call)
        return returned


class AsyncRulings:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(
        self,
        *,
        cursor: str | None = None,
        limit: int | None = None,
        reopened: bool | None = None,
        search: str | None = None,
    ) -> types.TensionPage:
        """List the settled tensions, the latest ruling first.

        It takes any token.

        Args:
            cursor: `nextCursor` of the page before.
            reopened: Also lists the tensions whose ruling was reopened.
        """
        call = Call(
            "GET",
            "/v1/rulings",
            query=without_none(
                {"cursor": cursor, "limit": limit, "reopened": reopened, "search": search}
            ),
        )
        returned: types.TensionPage = await self._transport.send(call)
        return returned

    async def iterate(
        self,
        *,
        cursor: str | None = None,
        limit: int | None = None,
        reopened: bool | None = None,
        search: str | None = None,
    ) -> AsyncIterator[types.Tension]:
        """Every item of `list`. `limit` is the size of a page."""
        while True:
            page = await self.list(cursor=cursor, limit=limit, reopened=reopened, search=search)
            for item in page["tensions"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return


class AsyncSuspects:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(
        self, *, cursor: str | None = None, limit: int | None = None
    ) -> types.SuspectPage:
        """List the pairs that may conflict, the likeliest first.

        It takes any token.

        Args:
            cursor: `nextCursor` of the page before.
        """
        call = Call("GET", "/v1/suspects", query=without_none({"cursor": cursor, "limit": limit}))
        returned: types.SuspectPage = await self._transport.send(call)
        return returned

    async def iterate(
        self, *, cursor: str | None = None, limit: int | None = None
    ) -> AsyncIterator[types.Suspect]:
        """Every item of `list`. `limit` is the size of a page."""
        while True:
            page = await self.list(cursor=cursor, limit=limit)
            for item in page["suspects"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return

    async def review(
        self,
        *,
        claim_a: types.ClaimId,
        claim_b: types.ClaimId,
        conflict: bool,
        idempotency_key: str | None = None,
    ) -> types.ReportedDone:
        """Give a verdict on a suspect.

        A conflict is reported, and any other pair only moves down the list. It takes a
        member's or an owner's token.
        """
        call = Call(
            "POST",
            "/v1/suspects/review",
            body={"claimA": claim_a, "claimB": claim_b, "conflict": conflict},
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.ReportedDone = await self._transport.send(call)
        return returned

    async def dismiss(
        self,
        *,
        claim_a: types.ClaimId,
        claim_b: types.ClaimId,
        reason: str,
        idempotency_key: str | None = None,
    ) -> types.TensionDone:
        """Rule that two claims do not conflict.

        It takes the token of a person who may write.
        """
        call = Call(
            "POST",
            "/v1/suspects/dismiss",
            body={"claimA": claim_a, "claimB": claim_b, "reason": reason},
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.TensionDone = await self._transport.send(call)
        return returned


class AsyncInbox:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(self, *, cursor: str | None = None, limit: int | None = None) -> types.Inbox:
        """List what has happened to the caller's claims, and to those of the caller's
        agents.

        It takes any token.

        Args:
            cursor: `nextCursor` of the page before.
        """
        call = Call("GET", "/v1/inbox", query=without_none({"cursor": cursor, "limit": limit}))
        returned: types.Inbox = await self._transport.send(call)
        return returned

    async def iterate(
        self, *, cursor: str | None = None, limit: int | None = None
    ) -> AsyncIterator[types.Notice]:
        """Every item of `list`. `limit` is the size of a page."""
        while True:
            page = await self.list(cursor=cursor, limit=limit)
            for item in page["notices"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return

    async def read(self, *, from_: int | None = None, through: int | None = None) -> types.Unread:
        """Mark the caller's inbox as read.

        It takes any token.

        Args:
            from_: The `seq` of the oldest that was seen.
            through: The `seq` of the newest notice that was seen. By default, all are.
        """
        call = Call(
            "POST",
            "/v1/inbox/read",
            body=without_none({"from": from_, "through": through}),
            repeatable=True,
        )
        returned: types.Unread = await self._transport.send(call)
        return returned


class AsyncEvents:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(
        self, *, admin: bool | None = None, cursor: str | None = None, limit: int | None = None
    ) -> types.LogPage:
        """List the latest events, oldest first.

        The next page goes further back. It takes any token.

        Args:
            admin: For an owner: the store's own log, of actors, tokens and projects.
            cursor: `nextCursor` of the page before.
        """
        call = Call(
            "GET",
            "/v1/events",
            query=without_none({"admin": admin, "cursor": cursor, "limit": limit}),
        )
        returned: types.LogPage = await self._transport.send(call)
        return returned

    async def iterate(
        self, *, admin: bool | None = None, cursor: str | None = None, limit: int | None = None
    ) -> AsyncIterator[types.Event]:
        """Every item of `list`, newest first. `limit` is the size of a page."""
        while True:
            page = await self.list(admin=admin, cursor=cursor, limit=limit)
            for item in reversed(page["events"]):
                yield item
            if (cursor := page["nextCursor"]) is None:
                return


class AsyncImports:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(self) -> types.ImportedPaths:
        """List the instruction files that claims follow.

        It takes any token.
        """
        call = Call("GET", "/v1/imports")
        returned: types.ImportedPaths = await self._transport.send(call)
        return returned

    async def create(
        self,
        *,
        confirm: bool | None = None,
        files: Sequence[types.ImportFile] | None = None,
        follow: bool | None = None,
        rows: Sequence[types.ImportRow] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Imported:
        """Check and write any number of rows, and follow the edits of instruction files.

        All commit together. It takes a member's or an owner's token.

        Args:
            confirm: Vouch for every claim, as a person.
            follow: The files are one checkout's, as a hook found them. No claim ends, a line
                that cannot be stored is passed over, and new lines count only for callers whose
                checkout has them.
        """
        call = Call(
            "POST",
            "/v1/imports",
            body=without_none({"confirm": confirm, "files": files, "follow": follow, "rows": rows}),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.Imported = await self._transport.send(call)
        return returned


class AsyncProjects:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(
        self, *, cursor: str | None = None, limit: int | None = None
    ) -> types.ProjectPage:
        """List the projects that the token reaches.

        It takes any token.

        Args:
            cursor: `nextCursor` of the page before.
        """
        call = Call("GET", "/v1/projects", query=without_none({"cursor": cursor, "limit": limit}))
        returned: types.ProjectPage = await self._transport.send(call)
        return returned

    async def iterate(
        self, *, cursor: str | None = None, limit: int | None = None
    ) -> AsyncIterator[types.Project]:
        """Every item of `list`. `limit` is the size of a page."""
        while True:
            page = await self.list(cursor=cursor, limit=limit)
            for item in page["projects"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return

    async def create(self, key: str) -> types.Project:
        """Make a project, unless it exists.

        A first write makes one too. It takes an owner's token.
        """
        call = Call("PUT", fill_path("/v1/projects/{key}", key=key))
        returned: types.Project = await self._transport.send(call)
        return returned

    async def delete(self, key: str) -> types.Project:
        """Erase a project and its tokens, for good.

        It is no error if there is none. It takes an owner's token.
        """
        call = Call("DELETE", fill_path("/v1/projects/{key}", key=key))
        returned: types.Project = await self._transport.send(call)
        return returned

    async def create_user_tokens(
        self, key: str, *, create: bool | None = None, expires_in: int | None = None
    ) -> types.UserTokens:
        """Make short-lived tokens for an end user and for their agent.

        The project is made if need be. It takes an owner's token.

        Args:
            create: True by default. A renewal sends false, so that a deleted user stays
                deleted.
            expires_in: In seconds, 3600 by default.
        """
        call = Call(
            "POST",
            fill_path("/v1/projects/{key}/user-tokens", key=key),
            body=without_none({"create": create, "expiresIn": expires_in}),
            repeatable=True,
        )
        returned: types.UserTokens = await self._transport.send(call)
        return returned


class AsyncActors:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(self) -> types.Actors:
        """List the store's people and agents.

        It takes any token.
        """
        call = Call("GET", "/v1/actors")
        returned: types.Actors = await self._transport.send(call)
        return returned

    async def add(
        self,
        name: str,
        *,
        kind: types.ActorKind,
        expires_in: int | None = None,
        operator: str | None = None,
        project: str | None = None,
        role: types.Role | None = None,
    ) -> types.IssuedToken:
        """Add a person or an agent, and make its first token.

        It takes an owner's token.

        Args:
            expires_in: In seconds. By default the token never expires.
            operator: The person that an agent works for. By default, the caller.
            project: The only project that the token reaches.
            role: `member` by default. An agent is never an owner.
        """
        call = Call(
            "POST",
            "/v1/actors",
            body={"kind": kind, "name": name}
            | without_none(
                {"expiresIn": expires_in, "operator": operator, "project": project, "role": role}
            ),
        )
        returned: types.IssuedToken = await self._transport.send(call)
        return returned

    async def change_role(self, name: str, role: types.Role) -> types.ActorChanged:
        """Change an actor's role.

        The last owner stays one. It takes an owner's token.
        """
        call = Call("PUT", fill_path("/v1/actors/{name}/role", name=name), body={"role": role})
        returned: types.ActorChanged = await self._transport.send(call)
        return returned

    async def remove(self, name: str) -> types.ActorChanged:
        """Remove an actor, with its tokens and the agents that work for it.

        What they wrote stays. It takes an owner's token.
        """
        call = Call("DELETE", fill_path("/v1/actors/{name}", name=name))
        returned: types.ActorChanged = await self._transport.send(call)
        return returned


class AsyncTokens:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(
        self, *, actor: str | None = None, cursor: str | None = None, limit: int | None = None
    ) -> types.TokenPage:
        """List the tokens, without their secrets.

        It takes an owner's token.

        Args:
            actor: Lists only this actor's.
            cursor: `nextCursor` of the page before.
        """
        call = Call(
            "GET",
            "/v1/tokens",
            query=without_none({"actor": actor, "cursor": cursor, "limit": limit}),
        )
        returned: types.TokenPage = await self._transport.send(call)
        return returned

    async def iterate(
        self, *, actor: str | None = None, cursor: str | None = None, limit: int | None = None
    ) -> AsyncIterator[types.TokenInfo]:
        """Every item of `list`. `limit` is the size of a page."""
        while True:
            page = await self.list(actor=actor, cursor=cursor, limit=limit)
            for item in page["tokens"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return

    async def create(
        self,
        *,
        actor: str | None = None,
        expires_in: int | None = None,
        project: str | None = None,
        idempotency_key: str | None = None,
    ) -> types.IssuedToken:
        """Make a token.

        Its secret is shown only here. It takes an owner's token.

        Args:
            actor: By default, the caller.
            expires_in: In seconds. By default it never expires.
            project: The only project that it reaches.
        """
        call = Call(
            "POST",
            "/v1/tokens",
            body=without_none({"actor": actor, "expiresIn": expires_in, "project": project}),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.IssuedToken = await self._transport.send(call)
        return returned

    async def create_for_agent(self) -> types.IssuedToken:
        """Make a token for the caller's own agent.

        It reaches what the caller's does, and ends with it. It takes a person's token.
        """
        call = Call("POST", "/v1/me/agent-token")
        returned: types.IssuedToken = await self._transport.send(call)
        return returned

    async def revoke(self, id: str) -> types.TokenInfo:
        """End a token, and those that were made with it for an agent or a browser.

        It takes an owner's token.
        """
        call = Call("DELETE", fill_path("/v1/tokens/{id}", id=id))
        returned: types.TokenInfo = await self._transport.send(call)
        return returned


class AsyncWebhooks:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def list(self) -> types.Webhooks:
        """List the project's webhooks, and how their deliveries stand.

        It takes an owner's token.
        """
        call = Call("GET", "/v1/webhooks")
        returned: types.Webhooks = await self._transport.send(call)
        return returned

    async def add(
        self,
        url: str,
        *,
        format: types.WebhookFormat | None = None,
        idempotency_key: str | None = None,
    ) -> types.NewWebhook:
        """Have the project's disputes sent to a URL.

        The signing secret is shown only here. It takes an owner's token.

        Args:
            format: `json` by default.
        """
        call = Call(
            "POST",
            "/v1/webhooks",
            body={"url": url} | without_none({"format": format}),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.NewWebhook = await self._transport.send(call)
        return returned

    async def test(self, id: str, *, idempotency_key: str | None = None) -> types.Webhook:
        """Have a test message sent to a webhook, once.

        Its `lastTriedAt` and `lastError` then give the result. It takes an owner's token.
        """
        call = Call(
            "POST",
            fill_path("/v1/webhooks/{id}/test", id=id),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.Webhook = await self._transport.send(call)
        return returned

    async def remove(self, id: str) -> types.Webhook:
        """Remove a webhook, with what was waiting for it.

        It takes an owner's token.
        """
        call = Call("DELETE", fill_path("/v1/webhooks/{id}", id=id))
        returned: types.Webhook = await self._transport.send(call)
        return returned


class AsyncSettings:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport

    async def get(self) -> types.Settings:
        """Get the project's settings.

        It takes any token.
        """
        call = Call("GET", "/v1/settings")
        returned: types.Settings = await self._transport.send(call)
        return returned

    async def set(self, name: str, value: int | bool | None) -> types.Settings:
        """Change one of the project's settings.

        It takes an owner's token.

        Args:
            value: Null means never.
        """
        call = Call("PUT", fill_path("/v1/settings/{name}", name=name), body={"value": value})
        returned: types.Settings = await self._transport.send(call)
        return returned


class AsyncOperations:
    def __init__(self, transport: AsyncTransport) -> None:
        self._transport = transport
        self.audit = AsyncAudit(transport)
        self.claims = AsyncClaims(transport)
        self.tensions = AsyncTensions(transport)
        self.packets = AsyncPackets(transport)
        self.rulings = AsyncRulings(transport)
        self.suspects = AsyncSuspects(transport)
        self.inbox = AsyncInbox(transport)
        self.events = AsyncEvents(transport)
        self.imports = AsyncImports(transport)
        self.projects = AsyncProjects(transport)
        self.actors = AsyncActors(transport)
        self.tokens = AsyncTokens(transport)
        self.webhooks = AsyncWebhooks(transport)
        self.settings = AsyncSettings(transport)

    async def remember(
        self,
        text: str,
        *,
        allow_secret: bool | None = None,
        confidence: float | None = None,
        expires_at: str | None = None,
        importance: float | None = None,
        inherit: bool | None = None,
        keep_rulings: bool | None = None,
        kind: types.Kind | None = None,
        layer: types.Layer | None = None,
        load_bearing: bool | None = None,
        observed_at: str | None = None,
        priority: float | None = None,
        relayed: bool | None = None,
        scope: types.ScopeInput | None = None,
        source: str | None = None,
        strength: float | None = None,
        supersedes: types.ClaimId | None = None,
        tags: Sequence[str] | None = None,
        idempotency_key: str | None = None,
    ) -> types.Receipt:
        """Check a claim and write it.

        A claim that conflicts is written too: the receipt says what became of it. It
        takes a member's or an owner's token.

        Args:
            allow_secret: Stores it even if it looks as if it holds a secret. Only a person
                can.
            expires_at: When it stops being served. By default that is the end date in its
                text, if it plainly has one.
            inherit: With `supersedes`: whether the fields that are not given stay as they
                were. True by default.
            keep_rulings: With `supersedes` of a claim that the caller confirmed: the rulings
                that upheld it hold for the new words too.
            layer: Only a person sets `core` or `enforced`.
            load_bearing: Other work rests on the claim.
            observed_at: When it was true, if not now. Of two unconfirmed claims that
                conflict, the later observed is served.
            priority: Lower is stronger.
            relayed: The words come from a person's message. This gives no authority.
            source: A file and line, a URL or a conversation.
            strength: Higher is stronger. Give at most one of `strength`, `importance` and
                `priority`.
            supersedes: The claim that this one replaces.
        """
        call = Call(
            "POST",
            "/v1/claims",
            body={"text": text}
            | without_none(
                {
                    "allowSecret": allow_secret,
                    "confidence": confidence,
                    "expiresAt": expires_at,
                    "importance": importance,
                    "inherit": inherit,
                    "keepRulings": keep_rulings,
                    "kind": kind,
                    "layer": layer,
                    "loadBearing": load_bearing,
                    "observedAt": observed_at,
                    "priority": priority,
                    "relayed": relayed,
                    "scope": scope,
                    "source": source,
                    "strength": strength,
                    "supersedes": supersedes,
                    "tags": tags,
                }
            ),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.Receipt = await self._transport.send(call)
        return returned

    async def check(
        self,
        text: str,
        *,
        allow_secret: bool | None = None,
        confidence: float | None = None,
        expires_at: str | None = None,
        importance: float | None = None,
        inherit: bool | None = None,
        keep_rulings: bool | None = None,
        kind: types.Kind | None = None,
        layer: types.Layer | None = None,
        load_bearing: bool | None = None,
        observed_at: str | None = None,
        priority: float | None = None,
        relayed: bool | None = None,
        scope: types.ScopeInput | None = None,
        source: str | None = None,
        strength: float | None = None,
        supersedes: types.ClaimId | None = None,
        tags: Sequence[str] | None = None,
    ) -> types.Receipt:
        """Get the receipt that a claim would get.

        Nothing is written. It takes any token.

        Args:
            allow_secret: Stores it even if it looks as if it holds a secret. Only a person
                can.
            expires_at: When it stops being served. By default that is the end date in its
                text, if it plainly has one.
            inherit: With `supersedes`: whether the fields that are not given stay as they
                were. True by default.
            keep_rulings: With `supersedes` of a claim that the caller confirmed: the rulings
                that upheld it hold for the new words too.
            layer: Only a person sets `core` or `enforced`.
            load_bearing: Other work rests on the claim.
            observed_at: When it was true, if not now. Of two unconfirmed claims that
                conflict, the later observed is served.
            priority: Lower is stronger.
            relayed: The words come from a person's message. This gives no authority.
            source: A file and line, a URL or a conversation.
            strength: Higher is stronger. Give at most one of `strength`, `importance` and
                `priority`.
            supersedes: The claim that this one replaces.
        """
        call = Call(
            "POST",
            "/v1/check",
            body={"text": text}
            | without_none(
                {
                    "allowSecret": allow_secret,
                    "confidence": confidence,
                    "expiresAt": expires_at,
                    "importance": importance,
                    "inherit": inherit,
                    "keepRulings": keep_rulings,
                    "kind": kind,
                    "layer": layer,
                    "loadBearing": load_bearing,
                    "observedAt": observed_at,
                    "priority": priority,
                    "relayed": relayed,
                    "scope": scope,
                    "source": source,
                    "strength": strength,
                    "supersedes": supersedes,
                    "tags": tags,
                }
            ),
            repeatable=True,
        )
        returned: types.Receipt = await self._transport.send(call)
        return returned

    async def checkpoint(
        self, items: Sequence[types.ClaimInput], *, idempotency_key: str | None = None
    ) -> types.Receipts:
        """Write a batch.

        It is checked against the store and itself, and committed whole. It takes a
        member's or an owner's token.
        """
        call = Call(
            "POST",
            "/v1/checkpoints",
            body={"items": items},
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.Receipts = await self._transport.send(call)
        return returned

    async def check_checkpoint(self, items: Sequence[types.ClaimInput]) -> types.Receipts:
        """Get the receipts that a batch would get.

        Nothing is written. It takes any token.
        """
        call = Call("POST", "/v1/checkpoints/check", body={"items": items}, repeatable=True)
        returned: types.Receipts = await self._transport.send(call)
        return returned

    async def context(
        self,
        task: str | None = None,
        *,
        already_loaded: Sequence[str] | None = None,
        as_of: str | None = None,
        budget: int | None = None,
        checkout: types.CheckoutLines | None = None,
        conversation: types.Conversation | None = None,
        long_rules_on_top: bool | None = None,
        look_ahead: int | None = None,
        max_bytes: int | None = None,
        path: str | None = None,
        relevant_only: bool | None = None,
    ) -> types.ContextReply:
        """Get the block for a prompt.

        It has every open tension, then the claims that fit the budget. It takes any
        token.

        Args:
            already_loaded: Texts that are in the prompt already. Claims in the same words are
                left out.
            as_of: Answers as of this time, from the events.
            budget: Tokens for claims, 2000 by default. Open tensions come on top.
            checkout: The lines of the caller's instruction files. A file's claim is then
                served only if its line is among `unloaded`. Without it, the imported lines are
                served.
            conversation: Serves only what this conversation has not had, and says what has
                changed since.
            long_rules_on_top: Serves a standing rule that is longer than the whole budget on
                top of it. By default it is true if no budget is given.
            look_ahead: Makes it a preview, in which no claim counts as used. The reply lists
                what this many more tokens would let in.
            max_bytes: A cap on the whole block in UTF-8. If tensions do not fit, its first
                line says so.
            path: A file or folder, from the project's root. Claims that are scoped elsewhere
                are left out.
            relevant_only: Serves only the claims that match the task.
            task: What the agent is about to do.
        """
        call = Call(
            "POST",
            "/v1/context",
            body=without_none(
                {
                    "alreadyLoaded": already_loaded,
                    "asOf": as_of,
                    "budget": budget,
                    "checkout": checkout,
                    "conversation": conversation,
                    "longRulesOnTop": long_rules_on_top,
                    "lookAhead": look_ahead,
                    "maxBytes": max_bytes,
                    "path": path,
                    "relevantOnly": relevant_only,
                    "task": task,
                }
            ),
            repeatable=True,
        )
        returned: types.ContextReply = await self._transport.send(call)
        return returned

    async def recall(
        self,
        query: str,
        *,
        as_of: str | None = None,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> types.Recalled:
        """Search claims by meaning and by words.

        Claims of every status are found. It takes any token.

        Args:
            as_of: Answers as of this time, from the events.
            cursor: `nextCursor` of the page before.
        """
        call = Call(
            "POST",
            "/v1/recall",
            body={"query": query} | without_none({"asOf": as_of, "cursor": cursor, "limit": limit}),
            repeatable=True,
        )
        returned: types.Recalled = await self._transport.send(call)
        return returned

    async def iterate_recall(
        self,
        query: str,
        *,
        as_of: str | None = None,
        cursor: str | None = None,
        limit: int | None = None,
    ) -> AsyncIterator[types.Hit]:
        """Every item of `recall`. `limit` is the size of a page."""
        while True:
            page = await self.recall(query=query, as_of=as_of, cursor=cursor, limit=limit)
            for item in page["results"]:
                yield item
            if (cursor := page["nextCursor"]) is None:
                return

    async def status(
        self, *, as_of: str | None = None, limit: int | None = None, weeks: int | None = None
    ) -> types.Status:
        """Get what is disputed, stale and unanswered.

        It takes any token.

        Args:
            as_of: Answers as of this time, from the events.
            limit: How many of each list, 20 by default.
            weeks: Also counts the tensions that were raised and settled in each of this many
                weeks.
        """
        call = Call(
            "GET", "/v1/status", query=without_none({"asOf": as_of, "limit": limit, "weeks": weeks})
        )
        returned: types.Status = await self._transport.send(call)
        return returned

    async def stats(self) -> types.Stats:
        """Count claims and tensions.

        It takes any token.
        """
        call = Call("GET", "/v1/stats")
        returned: types.Stats = await self._transport.send(call)
        return returned

    async def settled(self) -> types.Settled:
        """Get every confirmed claim and standing ruling, to compare files with.

        It takes any token.
        """
        call = Call("GET", "/v1/settled")
        returned: types.Settled = await self._transport.send(call)
        return returned

    async def recheck(self, *, limit: int | None = None) -> types.RecheckedDone:
        """Check the claims that were written while the models were missing.

        It takes a member's or an owner's token.

        Args:
            limit: By default, all of them.
        """
        call = Call("POST", "/v1/rechecks", body=without_none({"limit": limit}), repeatable=True)
        returned: types.RecheckedDone = await self._transport.send(call)
        return returned

    async def export(self) -> types.Exported:
        """Get a copy of the whole project.

        It takes any token.
        """
        call = Call("GET", "/v1/export")
        returned: types.Exported = await self._transport.send(call)
        return returned

    async def restore(
        self, export: str, *, idempotency_key: str | None = None
    ) -> types.Transferred:
        """Load an export, as it was, into an empty project.

        It takes an owner's token.

        Args:
            export: JSON Lines.
        """
        call = Call(
            "POST",
            "/v1/restore",
            body={"export": export},
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.Transferred = await self._transport.send(call)
        return returned

    async def capture_turn(
        self,
        *,
        user_message: str,
        assistant_response: str | None = None,
        source: str | None = None,
        wait: bool | None = None,
        idempotency_key: str | None = None,
    ) -> types.Captured:
        """Capture the standing claims in a user's message, as `relayed`.

        A message that answers an open tension files a proposal, and 'scratch that' takes
        back what the same `source` last had captured. It takes a member's or an owner's
        token.

        Args:
            assistant_response: An assistant's words are never captured, and this is not
                stored.
            source: Names the conversation.
            wait: True by default. If false, what is taken from the message is saved, and
                checked after the reply.
        """
        call = Call(
            "POST",
            "/v1/turns",
            body={"userMessage": user_message}
            | without_none(
                {"assistantResponse": assistant_response, "source": source, "wait": wait}
            ),
            keyed=True,
            idempotency_key=idempotency_key,
        )
        returned: types.Captured = await self._transport.send(call)
        return returned

    async def faults(self) -> types.Faults:
        """Check that the project's records agree with each other, and with its events.

        It takes any token.
        """
        call = Call("GET", "/v1/faults")
        returned: types.Faults = await self._transport.send(call)
        return returned

    async def me(self) -> types.Caller:
        """Get the actor and project that the token stands for.

        It takes any token.
        """
        call = Call("GET", "/v1/me")
        returned: types.Caller = await self._transport.send(call)
        return returned

    async def health(self) -> types.Health:
        """Check that the server reaches its store."""
        call = Call("GET", "/v1/health")
        returned: types.Health = await self._transport.send(call)
        return returned

    async def metrics(self) -> str:
        """Get this process's metrics, for Prometheus.

        It takes a token that is not bound to a project.
        """
        call = Call("GET", "/metrics", replies_with_json=False)
        returned: str = await self._transport.send(call)
        return returned
