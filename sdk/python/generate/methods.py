"""The SDK's method for each operationId. After an edit, run `./test --generate`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    name: str
    """`method`, or `namespace.method`."""
    positional: str | None = None
    """A field of the body that may be given by position, after the path's parameters."""
    repeatable: bool = False
    """A POST that is safe to send twice, although it takes no Idempotency-Key."""
    reverse_pages: bool = False
    """Pages go back in time, but each lists its oldest item first."""


METHODS = {
    "remember": Method("remember", "text"),
    "checkClaim": Method("check", "text", repeatable=True),
    "checkpoint": Method("checkpoint", "items"),
    "checkCheckpoint": Method("check_checkpoint", "items", repeatable=True),
    "getContext": Method("context", "task", repeatable=True),
    "recall": Method("recall", "query", repeatable=True),
    "getStatus": Method("status"),
    "getStats": Method("stats"),
    "getSettled": Method("settled"),
    "recheck": Method("recheck", repeatable=True),
    "export": Method("export"),
    "restore": Method("restore", "export"),
    "captureTurn": Method("capture_turn", "user_message"),
    "getAudit": Method("audit.get"),
    "runAudit": Method("audit.step", repeatable=True),
    "listFaults": Method("faults"),
    "getCaller": Method("me"),
    "getHealth": Method("health"),
    "getMetrics": Method("metrics"),
    "listClaims": Method("claims.list"),
    "getClaim": Method("claims.get"),
    "explainClaim": Method("claims.why"),
    "confirmClaim": Method("claims.confirm"),
    "confirmClaims": Method("claims.confirm_many", "ids"),
    "enforceClaim": Method("claims.enforce"),
    "retireClaim": Method("claims.retire"),
    "purgeClaim": Method("claims.purge"),
    "listTensions": Method("tensions.list"),
    "getTension": Method("tensions.get"),
    "explainTension": Method("tensions.why"),
    "createTension": Method("tensions.create"),
    "flagConflict": Method("tensions.flag"),
    "resolveTension": Method("tensions.resolve"),
    "proposeRuling": Method("tensions.propose"),
    "rateTension": Method("tensions.rate", "impact"),
    "reopenTension": Method("tensions.reopen"),
    "deleteTension": Method("tensions.delete"),
    "issuePackets": Method("packets.issue", repeatable=True),
    "answerPacket": Method("packets.answer"),
    "listRulings": Method("rulings.list"),
    "listSuspects": Method("suspects.list"),
    "reviewSuspect": Method("suspects.review"),
    "dismissSuspect": Method("suspects.dismiss"),
    "getInbox": Method("inbox.list"),
    "readInbox": Method("inbox.read", repeatable=True),
    "listEvents": Method("events.list", reverse_pages=True),
    "listImports": Method("imports.list"),
    "import": Method("imports.create"),
    "listProjects": Method("projects.list"),
    "createProject": Method("projects.create"),
    "deleteProject": Method("projects.delete"),
    "createUserTokens": Method("projects.create_user_tokens", repeatable=True),
    "listActors": Method("actors.list"),
    "addActor": Method("actors.add", "name"),
    "changeRole": Method("actors.change_role", "role"),
    "removeActor": Method("actors.remove"),
    "listTokens": Method("tokens.list"),
    "createToken": Method("tokens.create"),
    "createAgentToken": Method("tokens.create_for_agent"),
    "revokeToken": Method("tokens.revoke"),
    "listWebhooks": Method("webhooks.list"),
    "addWebhook": Method("webhooks.add", "url"),
    "testWebhook": Method("webhooks.test"),
    "removeWebhook": Method("webhooks.remove"),
    "getSettings": Method("settings.get"),
    "changeSetting": Method("settings.set", "value"),
}
