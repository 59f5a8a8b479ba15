# Generated from docs/openapi.json by `./test --generate`. Do not edit.
"""The JSON of the API, with its own keys."""

from typing import Literal, NotRequired, TypeAlias, TypedDict, final

Kind: TypeAlias = Literal["fact", "decision", "constraint", "preference", "question", "pattern"]

Layer: TypeAlias = Literal["memory", "core", "enforced"]


@final
class ScopeInput(TypedDict):
    paths: NotRequired[list[str]]
    """Globs from the project's root. None means everywhere."""
    when: NotRequired[str | None]


ClaimId: TypeAlias = str

Changed = TypedDict("Changed", {"from": str, "id": str, "to": str})

ActorKind: TypeAlias = Literal["human", "agent"]


@final
class By(TypedDict):
    """Who did something. It is a record of the past and grants nothing."""

    kind: ActorKind
    name: str


TensionId: TypeAlias = str


@final
class Enforcement(TypedDict):
    ask: bool
    """The person is asked, where the call would otherwise be refused."""
    commands: list[str]
    """Globs of shell commands. A command matches with or without further arguments."""
    paths: list[str]
    """Globs, from the project's root, of files that are not to be changed."""


Standing: TypeAlias = Literal["upheld", "merged", "precedes", "yields", "coexists"]


@final
class Note(TypedDict):
    """What a ruling settled about a claim, and why."""

    other: ClaimId
    reason: str
    standing: Standing
    tension: TensionId


@final
class Scope(TypedDict):
    paths: list[str]
    """Globs from the project's root. None means everywhere."""
    when: str | None


@final
class Origin(TypedDict):
    block: int
    """The first line of its paragraph or item, and of the one that introduces that."""
    bytes: list[int]
    """The claim's bytes within those lines."""
    digest: str
    """A hash of those lines, by which an edit is noticed. Their other words are not
    stored.
    """
    endLine: int
    followed: NotRequired[bool]
    """A hook noticed the line in a checkout, and no one has imported it."""
    hasLeadIn: bool
    """Whether the claim has words that stand elsewhere in the file, such as 'Never:'."""
    headings: list[str]
    """Outermost first."""
    line: int
    parent: int | None
    path: str
    """From the project's root."""
    removed: bool
    """An agent found the line gone, and a person has yet to apply that."""
    replacedBy: ClaimId | None
    """What an agent found in its place."""
    task: str | None
    """The skill or command that has to be invoked for the file to load."""


@final
class Attribution(TypedDict):
    by: By
    file: NotRequired[Origin | None]
    fromFile: NotRequired[bool]
    """Whether it was imported from an instruction file, and while that holds it, where."""
    lastAt: str
    relayed: bool
    saidIn: NotRequired[str | None]
    """In a personal store, a digest that stands for the project in which it was said."""
    source: str | None
    times: int
    wording: str | None
    """The words that were used, if they were a paraphrase. They are kept, and never
    served.
    """


ClaimStatus: TypeAlias = Literal["active", "disputed", "held", "superseded", "retired"]

Tier: TypeAlias = Literal["L0", "L1", "L2", "L3"]


@final
class Usage(TypedDict):
    """How often an unconfirmed claim matched a task or a search."""

    count: int
    lastAt: str | None


@final
class Claim(TypedDict):
    """One standing statement. Its text never changes, except that `purge` erases it."""

    assertedAt: str
    assertedBy: By
    confidence: float
    confirmedBy: By | None
    endedByRuling: TensionId | None
    """The tension whose resolution ended this claim, which reopening it undoes."""
    enforcement: NotRequired[Enforcement | None]
    """The tool calls that a hook stops, while the claim is in the `enforced` layer."""
    expired: NotRequired[bool]
    """All of it is past its end, so it is not served, whatever its status."""
    expiresAt: NotRequired[str | None]
    """When it stops being served."""
    humanConfirmed: bool
    id: ClaimId
    kind: Kind
    lastingText: NotRequired[str | None]
    """The facts that are still served after that, if the end date belongs to only one of
    several.
    """
    layer: Layer
    loadBearing: bool
    madeByRuling: TensionId | None
    """The tension whose resolution wrote this claim, as its pattern or merged text."""
    notes: list[Note]
    observedAt: NotRequired[str | None]
    """When it was true, if that was not when it was written."""
    purged: bool
    relayed: bool
    restOf: NotRequired[ClaimId | None]
    """The note whose other facts this claim carries on, after that note lost on one
    point.
    """
    scope: Scope
    source: str | None
    sources: list[Attribution]
    """Everyone who has said it, the asserter first."""
    speaker: NotRequired[str | None]
    """The person whom its 'I' or 'my' stands for."""
    status: ClaimStatus
    strength: int
    supersededBy: ClaimId | None
    tags: list[str]
    text: str
    tier: Tier
    usage: Usage
    verifiedAt: str


WriteOutcome: TypeAlias = Literal["stored", "merged", "disputed", "held", "rejected"]


@final
class Related(TypedDict):
    claim: Claim


Step: TypeAlias = Literal["embedding", "judge", "second_opinion", "extraction"]


@final
class SkippedCheck(TypedDict):
    """A check that could not run."""

    check: Step
    reason: str


SuspectNote = TypedDict("SuspectNote", {"claim": Claim, "score": float, "with": ClaimId})

Outcome: TypeAlias = Literal[
    "a_wins",
    "b_wins",
    "merged",
    "both_retired",
    "a_precedes",
    "b_precedes",
    "both_stand",
    "not_a_conflict",
]


@final
class Resolution(TypedDict):
    earlierScopes: list[Scope] | None
    """The sides' scopes before the ruling changed them, for reopening."""
    mergedClaim: ClaimId | None
    outcome: Outcome
    pattern: str | None
    patternClaim: ClaimId | None
    reason: str
    resolvedAt: str
    resolvedBy: By


Check: TypeAlias = Literal[
    "negation",
    "modality",
    "waiver",
    "quantity",
    "value",
    "announced_change",
    "same_words",
    "judge",
    "second_opinion",
    "reader",
    "relapse",
    "retired",
    "supersedes",
    "reported",
]


@final
class Span(TypedDict):
    """A stretch of text, counted in Unicode code points. The end is exclusive."""

    end: int
    start: int


@final
class Evidence(TypedDict):
    check: Check
    factA: NotRequired[Span | None]
    """The fact that clashes, if the older claim holds several."""
    factB: NotRequired[Span | None]
    """The fact that clashes, if the newer claim holds several."""
    reason: NotRequired[str | None]
    """Why both cannot hold, in the words of the reader that found it."""
    score: float
    spanA: Span | None
    spanB: Span | None


@final
class Hold(TypedDict):
    """The side that lost under a rule. The hold passes to the successors of the side
    that won.
    """

    by: ClaimId
    claim: ClaimId


Impact: TypeAlias = Literal["low", "medium", "high", "critical"]


@final
class Choice(TypedDict):
    label: str
    outcome: Outcome


@final
class Precedent(TypedDict):
    """An earlier ruling on something similar."""

    likeness: float
    resolution: Resolution
    tension: TensionId
    textA: str
    textB: str


@final
class Proposal(TypedDict):
    outcome: Outcome
    pattern: str | None
    proposedAt: str
    proposedBy: By
    reason: str
    relayed: bool
    text: str | None


@final
class Recommendation(TypedDict):
    outcome: Outcome | None
    """None when nothing favours a side."""
    reason: str


Rule: TypeAlias = Literal[
    "own_update",
    "humans_disagree",
    "human_stands",
    "human_corrects",
    "too_risky_to_rank",
    "agent_rank",
    "reported",
    "over_limit",
    "human_retired",
]

Pair: TypeAlias = list[ClaimId]

TensionStatus: TypeAlias = Literal["open", "noted", "resolved", "accepted", "moot"]

TensionType: TypeAlias = Literal["contradictory_guidance", "scope_overlap", "precedence_unclear"]


@final
class Tension(TypedDict):
    """Two claims that cannot both be true, and the question that settles it."""

    actionableQuestion: str
    claimA: Claim
    claimB: Claim
    description: str
    detectedAt: str
    earlierResolutions: list[Resolution]
    earlierRuling: Resolution | None
    """For a relapse, the ruling that it goes against."""
    evidence: Evidence
    hold: Hold | None
    id: TensionId
    impact: Impact
    mootedBy: int | None
    """The event that made it moot."""
    options: list[Choice]
    precedents: list[Precedent]
    """While it awaits a ruling, the earlier ones that it resembles."""
    proposals: list[Proposal]
    raisedBy: By
    """Whose act opened or noted it. An agent's counts against the allowance."""
    recommendation: Recommendation
    relapseOf: TensionId | None
    """The settled tension whose loser this one restates."""
    remainder: NotRequired[ClaimId | None]
    """The claim that carries on the other facts of the side that lost."""
    resolution: Resolution | None
    rule: Rule
    sides: Pair
    status: TensionStatus
    type: TensionType


@final
class Receipt(TypedDict):
    """Everything that an act changed, and every check that could not run."""

    changed: list[Changed]
    claim: Claim | None
    """None when rejected."""
    outcome: WriteOutcome
    reason: NotRequired[str | None]
    related: list[Related]
    """Up to three served claims that may be about the same thing, the likeliest first.
    The check found no contradiction in them, but it misses some, so a caller that can
    read should.
    """
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    skippedChecks: list[SkippedCheck]
    suspects: list[SuspectNote]
    tensions: list[Tension]


@final
class ClaimInput(TypedDict):
    """A claim to write. Who asserts it, and with what authority, comes from the token."""

    allowSecret: NotRequired[bool | None]
    """Stores it even if it looks as if it holds a secret. Only a person can."""
    confidence: NotRequired[float | None]
    expiresAt: NotRequired[str | None]
    """When it stops being served. By default that is the end date in its text, if it
    plainly has one.
    """
    importance: NotRequired[float | None]
    inherit: NotRequired[bool | None]
    """With `supersedes`: whether the fields that are not given stay as they were. True
    by default.
    """
    keepRulings: NotRequired[bool | None]
    """With `supersedes` of a claim that the caller confirmed: the rulings that upheld it
    hold for the new words too.
    """
    kind: NotRequired[Kind | None]
    layer: NotRequired[Layer | None]
    """Only a person sets `core` or `enforced`."""
    loadBearing: NotRequired[bool | None]
    """Other work rests on the claim."""
    observedAt: NotRequired[str | None]
    """When it was true, if not now. Of two unconfirmed claims that conflict, the later
    observed is served.
    """
    priority: NotRequired[float | None]
    """Lower is stronger."""
    relayed: NotRequired[bool | None]
    """The words come from a person's message. This gives no authority."""
    scope: NotRequired[ScopeInput | None]
    source: NotRequired[str | None]
    """A file and line, a URL or a conversation."""
    strength: NotRequired[float | None]
    """Higher is stronger. Give at most one of `strength`, `importance` and `priority`."""
    supersedes: NotRequired[ClaimId | None]
    """The claim that this one replaces."""
    tags: NotRequired[list[str] | None]
    text: str


@final
class Receipts(TypedDict):
    receipts: list[Receipt]


@final
class CheckoutLines(TypedDict):
    """Each line is given by a digest of its wording, so that no ignored file's words
    reach a server.
    """

    elsewhere: list[str]
    """These are for other folders, or for a task that has to be invoked."""
    loaded: list[str]
    """The host loads these by itself, at the start or when it comes to their folder."""
    unloaded: list[str]
    """These apply where the caller works, and the host does not load them."""


@final
class Conversation(TypedDict):
    had: list[str]
    """The ids of the entries that it has had since it was last compacted. They are not
    served again.
    """
    repeatTensions: NotRequired[bool]
    """Serves open tensions whole even if it has had them, for a host that reports no
    compactions.
    """
    source: NotRequired[str | None]
    """Names the conversation, as the `source` of its turns does."""


@final
class ConversationNews(TypedDict):
    answered: list[TensionId]
    """The tensions that the user has answered in a chat, and has yet to settle."""
    hasQuestion: bool
    """Whether the block has a question for the user."""
    kept: list[Claim]
    """The unconfirmed claims that it has relayed, the newest first."""
    stillOpen: list[TensionId]
    """The tensions that it has had, and that still wait for a person."""
    withdrawn: list[str]
    """The ids in `had` of entries that no longer hold."""


@final
class Entry(TypedDict):
    id: str
    """A tension's id in L0, and a claim's in the other tiers."""
    text: str
    """The entry's line in the block."""
    tier: Tier
    tokens: int


@final
class ContextReply(TypedDict):
    conversation: NotRequired[ConversationNews | None]
    """With `conversation`, what has become of the things that it has had and said."""
    entries: list[Entry]
    missingLines: NotRequired[list[Claim]]
    """With `checkout`, the confirmed claims that are not served because it lacks their
    lines.
    """
    nextInLine: NotRequired[list[Entry] | None]
    """With `lookAhead`, what that many more tokens would let in."""
    omitted: int
    """Active claims that were left out."""
    omittedTensions: NotRequired[int]
    """Open tensions that a host's cap left no room for."""
    overLimit: int
    """Conflicts that are not pinned because agents have used up their allowance."""
    overruled: NotRequired[list[Entry]]
    """Lines that say which claim stands against the user's own words, or against a line
    that the host loads.
    """
    skippedChecks: list[SkippedCheck]
    text: str
    totalTokens: int


@final
class Hit(TypedDict):
    claim: Claim
    score: float


@final
class Recalled(TypedDict):
    nextCursor: str | None
    results: list[Hit]
    skippedChecks: list[SkippedCheck]
    total: int


@final
class Challenge(TypedDict):
    """An agent's claim against one that a person backs, or that restates one that a
    person retired.
    """

    repeats: int
    """How many more times agents have said it."""
    tension: Tension


@final
class Counts(TypedDict):
    agentRank: int
    challenges: int
    claims: dict[str, int]
    disputed: int
    expired: int
    fileChanges: int
    inbox: int
    overLimit: int
    proposals: int
    stale: int
    suspects: int
    tensions: dict[str, int]
    unanswered: int
    unchecked: int
    """Claims that the models have yet to check."""


EventKind: TypeAlias = Literal[
    "claim_asserted",
    "claim_repeated",
    "claim_amended",
    "claim_confirmed",
    "claim_status_changed",
    "claim_purged",
    "removal_proposed",
    "tension_raised",
    "tension_resolved",
    "tension_reopened",
    "tension_mooted",
    "tension_deleted",
    "impact_changed",
    "proposal_filed",
    "suspect_noted",
    "setting_changed",
    "actor_added",
    "actor_removed",
    "role_changed",
    "token_created",
    "token_revoked",
    "project_restored",
    "project_deleted",
    "webhook_added",
    "webhook_removed",
    "webhook_tested",
]

Notice = TypedDict(
    "Notice",
    {
        "at": str,
        "by": By,
        "claim": ClaimId | None,
        "claims": list[Claim],
        "detail": str | None,
        "from": str | None,
        "kind": EventKind,
        "otherClaim": ClaimId | None,
        "reason": str | None,
        "seq": int,
        "tension": TensionId | None,
        "to": str | None,
    },
)


@final
class AuditSummary(TypedDict):
    """What the last finished audit found."""

    by: By
    checked: int
    """Claims that were new to it."""
    duplications: int
    finishedAt: str
    relapses: int
    suspects: int
    tensions: int
    weakPlacements: int


@final
class Review(TypedDict):
    by: By
    conflict: bool


@final
class Suspect(TypedDict):
    claimA: Claim
    claimB: Claim
    detectedAt: str
    evidence: Evidence
    review: NotRequired[Review | None]
    """The verdict of an agent that has read the pair."""
    score: float


@final
class Week(TypedDict):
    """Seven days' worth of tensions."""

    opened: int
    settled: int
    start: str


@final
class Status(TypedDict):
    """Each list holds at most the limit; `counts` has the totals."""

    agentRank: list[Tension]
    caller: By
    challenges: list[Challenge]
    counts: Counts
    disputed: list[Tension]
    expired: list[Claim]
    """Active claims that are past their end, the latest first."""
    fileChanges: list[Claim]
    """Claims whose line an import found edited or gone, and could not end."""
    inbox: list[Notice]
    lastAudit: AuditSummary | None
    overLimit: list[Tension]
    project: str
    proposals: list[Tension]
    """Tensions that have a proposal waiting."""
    readerFailure: NotRequired[str | None]
    """Why the reader's last try in the background failed, if it did. It is tried again."""
    stale: list[Claim]
    suspects: list[Suspect]
    unanswered: list[Claim]
    weeks: NotRequired[list[Week] | None]
    """With `weeks`, the tensions of each. The last one ends now."""


@final
class Stats(TypedDict):
    claims: dict[str, int]
    """By status."""
    events: int
    openByImpact: dict[str, int]
    project: str
    suspects: int
    tensions: dict[str, int]
    """By status."""


@final
class ClaimRecord(TypedDict):
    """One standing statement. Its text never changes, except that `purge` erases it."""

    assertedAt: str
    assertedBy: By
    confidence: float
    confirmedBy: By | None
    endedByRuling: TensionId | None
    """The tension whose resolution ended this claim, which reopening it undoes."""
    enforcement: NotRequired[Enforcement | None]
    """The tool calls that a hook stops, while the claim is in the `enforced` layer."""
    expiresAt: NotRequired[str | None]
    """When it stops being served."""
    id: ClaimId
    kind: Kind
    lastingText: NotRequired[str | None]
    """The facts that are still served after that, if the end date belongs to only one of
    several.
    """
    layer: Layer
    loadBearing: bool
    madeByRuling: TensionId | None
    """The tension whose resolution wrote this claim, as its pattern or merged text."""
    notes: list[Note]
    observedAt: NotRequired[str | None]
    """When it was true, if that was not when it was written."""
    purged: bool
    relayed: bool
    restOf: NotRequired[ClaimId | None]
    """The note whose other facts this claim carries on, after that note lost on one
    point.
    """
    scope: Scope
    source: str | None
    sources: list[Attribution]
    """Everyone who has said it, the asserter first."""
    status: ClaimStatus
    strength: int
    supersededBy: ClaimId | None
    tags: list[str]
    text: str
    usage: Usage
    verifiedAt: str


@final
class Ruled(TypedDict):
    outcome: Outcome
    reason: str
    sides: list[ClaimRecord]
    tension: TensionId
    upheld: ClaimRecord | None
    """The winner or the merged claim."""


@final
class Settled(TypedDict):
    confirmed: list[ClaimRecord]
    """Those that are served."""
    restored: list[ClaimId]
    """Losers whose words a person has since confirmed again."""
    rulings: list[Ruled]


@final
class RecheckedDone(TypedDict):
    """The thing acted on, as it now stands, and the act's other effects."""

    changed: list[Changed]
    rechecked: int
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    remaining: int
    skippedChecks: list[SkippedCheck]
    suspects: list[SuspectNote]
    tensions: list[Tension]


@final
class Exported(TypedDict):
    """How much was exported or restored."""

    claims: int
    events: int
    export: str
    """JSON Lines."""
    tensions: int


@final
class Transferred(TypedDict):
    """How much was exported or restored."""

    claims: int
    events: int
    tensions: int


@final
class ClaimDone(TypedDict):
    """The thing acted on, as it now stands, and the act's other effects."""

    assertedAt: str
    assertedBy: By
    changed: list[Changed]
    confidence: float
    confirmedBy: By | None
    endedByRuling: TensionId | None
    """The tension whose resolution ended this claim, which reopening it undoes."""
    enforcement: NotRequired[Enforcement | None]
    """The tool calls that a hook stops, while the claim is in the `enforced` layer."""
    expired: NotRequired[bool]
    """All of it is past its end, so it is not served, whatever its status."""
    expiresAt: NotRequired[str | None]
    """When it stops being served."""
    humanConfirmed: bool
    id: ClaimId
    kind: Kind
    lastingText: NotRequired[str | None]
    """The facts that are still served after that, if the end date belongs to only one of
    several.
    """
    layer: Layer
    loadBearing: bool
    madeByRuling: TensionId | None
    """The tension whose resolution wrote this claim, as its pattern or merged text."""
    notes: list[Note]
    observedAt: NotRequired[str | None]
    """When it was true, if that was not when it was written."""
    purged: bool
    relayed: bool
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    restOf: NotRequired[ClaimId | None]
    """The note whose other facts this claim carries on, after that note lost on one
    point.
    """
    scope: Scope
    skippedChecks: list[SkippedCheck]
    source: str | None
    sources: list[Attribution]
    """Everyone who has said it, the asserter first."""
    speaker: NotRequired[str | None]
    """The person whom its 'I' or 'my' stands for."""
    status: ClaimStatus
    strength: int
    supersededBy: ClaimId | None
    suspects: list[SuspectNote]
    tags: list[str]
    tensions: list[Tension]
    text: str
    tier: Tier
    usage: Usage
    verifiedAt: str


@final
class Captured(TypedDict):
    proposals: list[Tension]
    """The tensions that the message answered, each with its new proposal."""
    queued: bool
    """The message is saved, and will be checked shortly."""
    receipts: list[Receipt]
    """One for each standing claim."""
    skippedChecks: list[SkippedCheck]
    takenBack: NotRequired[list[ClaimDone]]
    """The claims that the conversation had relayed, and that the message took back."""


FoundKind: TypeAlias = Literal["relapse", "weak_placement", "duplication"]


@final
class AuditFinding(TypedDict):
    claims: list[Claim]
    """For a relapse, the ruling's loser comes first."""
    description: str
    place: str | None
    """The file and line that a loser is back in."""
    ruling: TensionId | None
    type: FoundKind


@final
class Audit(TypedDict):
    done: bool
    """False while a run is under way. The rest is then of the run before."""
    due: bool
    """Whether the schedule asks for a run."""
    findings: list[AuditFinding]
    last: AuditSummary | None
    progress: int
    """How far that run has got, out of `total` ids."""
    skippedChecks: list[SkippedCheck]
    tensions: list[Tension]
    """Those that it raised, as they now stand."""
    total: int


@final
class FileLine(TypedDict):
    """A directive in an instruction file."""

    place: str
    """File and line."""
    text: str


@final
class Faults(TypedDict):
    faults: list[str]


Role: TypeAlias = Literal["reader", "member", "owner"]


@final
class Actor(TypedDict):
    """A person or an agent. Name and kind never change, so records carry them as a
    [`By`].
    """

    kind: ActorKind
    name: str
    operator: str | None
    """The person that an agent works for."""
    removed: NotRequired[bool]
    """An owner has removed the actor. The record stays, so that no other kind takes the
    name.
    """
    role: Role


@final
class Caller(TypedDict):
    actor: Actor
    confined: bool
    """Whether the token reaches no other project."""
    project: str


@final
class Health(TypedDict):
    status: str
    """`degraded` while a model has failed to load, and only rules check writes.
    Otherwise `ok`.
    """
    version: str


@final
class ClaimPage(TypedDict):
    claims: list[Claim]
    nextCursor: str | None
    total: NotRequired[int | None]
    """If `count` was asked for. A search finds at most a thousand."""


Event = TypedDict(
    "Event",
    {
        "at": str,
        "by": By,
        "claim": ClaimId | None,
        "detail": str | None,
        "from": str | None,
        "kind": EventKind,
        "otherClaim": ClaimId | None,
        "reason": str | None,
        "seq": int,
        "tension": TensionId | None,
        "to": str | None,
    },
)


@final
class QueuePlace(TypedDict):
    """A tension's place among the open ones, which are ordered with the most severe
    first.
    """

    next: TensionId | None
    """After the last one, this is the first."""
    number: int | None
    """It counts from 1, and is null if the tension is not open."""
    open: int
    """How many tensions are open."""
    previous: TensionId | None


Feature: TypeAlias = Literal["actor", "source", "kind"]


@final
class Factor(TypedDict):
    """One reason why rulings have moved an unconfirmed claim up or down."""

    feature: Feature
    overruled: int
    shift: float
    upheld: int
    value: str


@final
class Story(TypedDict):
    claim: Claim | None
    """None in the story of a tension."""
    events: list[Event]
    """The latest ones, oldest first."""
    queue: NotRequired[QueuePlace | None]
    """In the story of a tension, where it stands among the open ones."""
    ranking: list[Factor]
    """How rulings on claims like it have moved an unconfirmed claim in contexts."""
    related: list[Claim]
    """The other claims that the events name: predecessors, successors and patterns."""
    tensions: list[Tension]


@final
class Confirmations(TypedDict):
    claims: list[ClaimDone]


@final
class PurgedDone(TypedDict):
    """The thing acted on, as it now stands, and the act's other effects."""

    changed: list[Changed]
    erasedFrom: list[str]
    """The ids of other tensions and claims that had a reason, question or proposal
    erased for quoting the words.
    """
    purged: list[ClaimId]
    """The named claim, and every other that had the same text."""
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    skippedChecks: list[SkippedCheck]
    stillInFiles: list[str]
    """The lines of instruction files that the words were imported from. Purging edits no
    file.
    """
    stillInReasonsOf: list[str]
    """The same, where the words are too few to be surely a quotation, and were left."""
    stillQuotedBy: list[ClaimId]
    """Claims whose own text holds the purged words. They must be purged in their own
    right.
    """
    suspects: list[SuspectNote]
    tensions: list[Tension]


StatusFilter: TypeAlias = Literal["open", "noted", "resolved", "accepted", "moot", "all"]


@final
class TensionPage(TypedDict):
    nextCursor: str | None
    tensions: list[Tension]
    total: int


@final
class SideInput2(TypedDict):
    id: ClaimId


SideInput: TypeAlias = str | SideInput2


@final
class ReportedDone1(TypedDict):
    """Two claims that cannot both be true, and the question that settles it."""

    actionableQuestion: str
    claimA: Claim
    claimB: Claim
    description: str
    detectedAt: str
    earlierResolutions: list[Resolution]
    earlierRuling: Resolution | None
    """For a relapse, the ruling that it goes against."""
    evidence: Evidence
    hold: Hold | None
    id: TensionId
    impact: Impact
    mootedBy: int | None
    """The event that made it moot."""
    options: list[Choice]
    precedents: list[Precedent]
    """While it awaits a ruling, the earlier ones that it resembles."""
    proposals: list[Proposal]
    raisedBy: By
    """Whose act opened or noted it. An agent's counts against the allowance."""
    recommendation: Recommendation
    relapseOf: TensionId | None
    """The settled tension whose loser this one restates."""
    remainder: NotRequired[ClaimId | None]
    """The claim that carries on the other facts of the side that lost."""
    resolution: Resolution | None
    rule: Rule
    sides: Pair
    status: TensionStatus
    type: TensionType
    changed: list[Changed]
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    skippedChecks: list[SkippedCheck]
    suspects: list[SuspectNote]
    tensions: list[Tension]


@final
class ReportedDone2(TypedDict):
    """An agent's report that concerns a protected claim goes no further than this."""

    suspect: Suspect
    changed: list[Changed]
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    skippedChecks: list[SkippedCheck]
    suspects: list[SuspectNote]
    tensions: list[Tension]


ReportedDone: TypeAlias = ReportedDone1 | ReportedDone2


@final
class TensionDone(TypedDict):
    """The thing acted on, as it now stands, and the act's other effects."""

    actionableQuestion: str
    changed: list[Changed]
    claimA: Claim
    claimB: Claim
    description: str
    detectedAt: str
    earlierResolutions: list[Resolution]
    earlierRuling: Resolution | None
    """For a relapse, the ruling that it goes against."""
    evidence: Evidence
    hold: Hold | None
    id: TensionId
    impact: Impact
    mootedBy: int | None
    """The event that made it moot."""
    options: list[Choice]
    precedents: list[Precedent]
    """While it awaits a ruling, the earlier ones that it resembles."""
    proposals: list[Proposal]
    raisedBy: By
    """Whose act opened or noted it. An agent's counts against the allowance."""
    recommendation: Recommendation
    relapseOf: TensionId | None
    """The settled tension whose loser this one restates."""
    remainder: NotRequired[ClaimId | None]
    """The claim that carries on the other facts of the side that lost."""
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    resolution: Resolution | None
    rule: Rule
    sides: Pair
    skippedChecks: list[SkippedCheck]
    status: TensionStatus
    suspects: list[SuspectNote]
    tensions: list[Tension]
    type: TensionType


@final
class DeletedDone(TypedDict):
    """The thing acted on, as it now stands, and the act's other effects."""

    changed: list[Changed]
    deleted: TensionId
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    skippedChecks: list[SkippedCheck]
    suspects: list[SuspectNote]
    tensions: list[Tension]


@final
class PacketItem(TypedDict):
    """A claim, or some consecutive lines of a file."""

    claim: NotRequired[ClaimId | None]
    endLine: NotRequired[int | None]
    id: str
    line: NotRequired[int | None]
    path: NotRequired[str | None]
    text: str


@final
class Packet(TypedDict):
    """What a reader is asked in one go."""

    id: str
    """The reply is handed in under this id."""
    items: list[PacketItem]
    prompt: str
    """All that the model needs: the task, the form of the reply, and the items."""


@final
class PacketPage(TypedDict):
    nextCursor: str | None
    packets: list[Packet]
    """This may be empty while there is a next page."""


@final
class AnsweredDone(TypedDict):
    """The thing acted on, as it now stands, and the act's other effects."""

    changed: list[Changed]
    conflicts: int
    """How many of the reply's conflicts passed the checks."""
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    skippedChecks: list[SkippedCheck]
    suspects: list[SuspectNote]
    tensions: list[Tension]
    voided: list[str]
    """For each of the others, why it did not."""


@final
class SuspectPage(TypedDict):
    nextCursor: str | None
    suspects: list[Suspect]
    total: int


@final
class Inbox(TypedDict):
    nextCursor: str | None
    notices: list[Notice]
    """Newest first."""
    total: int


@final
class Unread(TypedDict):
    unread: int


@final
class LogPage(TypedDict):
    events: list[Event]
    """Oldest first. The next page goes further back."""
    nextCursor: str | None
    total: int


@final
class ImportedPaths(TypedDict):
    paths: list[str]


@final
class OriginInput(TypedDict):
    block: int
    """The first line of its paragraph or item, and of the one that introduces that."""
    bytes: list[int]
    """The claim's bytes within those lines."""
    digest: str
    """A hash of those lines, by which an edit is noticed. Their other words are not
    stored.
    """
    endLine: int
    followed: NotRequired[bool]
    """A hook noticed the line in a checkout, and no one has imported it."""
    hasLeadIn: bool
    """Whether the claim has words that stand elsewhere in the file, such as 'Never:'."""
    headings: list[str]
    """Outermost first."""
    line: int
    parent: NotRequired[int | None]
    path: str
    """From the project's root."""
    removed: bool
    """An agent found the line gone, and a person has yet to apply that."""
    replacedBy: NotRequired[ClaimId | None]
    """What an agent found in its place."""
    task: NotRequired[str | None]
    """The skill or command that has to be invoked for the file to load."""


@final
class ImportRow(TypedDict):
    claim: ClaimInput
    origin: NotRequired[OriginInput | None]
    """Where it stands in an instruction file."""
    place: str
    """File and line, for messages."""


@final
class ImportFile(TypedDict):
    """Everything that an instruction file now holds. One that is gone has no rows."""

    path: str
    rows: list[ImportRow]


@final
class FileImport1(TypedDict):
    """Everything that an act changed, and every check that could not run."""

    changed: list[Changed]
    claim: Claim | None
    """None when rejected."""
    outcome: WriteOutcome
    place: str
    """File and line."""
    reason: NotRequired[str | None]
    related: list[Related]
    """Up to three served claims that may be about the same thing, the likeliest first.
    The check found no contradiction in them, but it misses some, so a caller that can
    read should.
    """
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    skippedChecks: list[SkippedCheck]
    suspects: list[SuspectNote]
    tensions: list[Tension]
    unchanged: NotRequired[bool]
    """An earlier import had the same line."""


@final
class FileImport2(TypedDict):
    """A claim whose line has left its file: `retired`, `superseded` or, if the importer
    may not end it, `proposed`.
    """

    changed: list[Changed]
    claim: Claim
    outcome: str
    reason: str
    remainders: NotRequired[list[Claim]]
    """New claims that carry on the other facts of notes that lost on one point."""
    skippedChecks: list[SkippedCheck]
    suspects: list[SuspectNote]
    tensions: list[Tension]


FileImport: TypeAlias = FileImport1 | FileImport2


@final
class Imported(TypedDict):
    results: list[FileImport]


@final
class Project(TypedDict):
    key: str


@final
class ProjectPage(TypedDict):
    nextCursor: str | None
    projects: list[Project]


@final
class IssuedToken(TypedDict):
    """The one time that a token's secret is seen."""

    actor: Actor
    expiresAt: str | None
    project: str | None
    token: str
    tokenId: str


@final
class UserTokens(TypedDict):
    """For one end user of an application."""

    agent: IssuedToken
    person: IssuedToken


@final
class Actors(TypedDict):
    actors: list[Actor]


@final
class ActorChanged(TypedDict):
    actor: Actor
    agents: list[Actor]
    """The agents that work for the actor and were changed or removed too."""
    localPerson: str | None
    """The owner who is now the caller at a terminal that opens the store directly, if
    that changed.
    """


Purpose: TypeAlias = Literal["api", "browser", "link"]


@final
class TokenInfo(TypedDict):
    """All that is known of a token, apart from its hash."""

    actor: str
    createdAt: str
    expiresAt: str | None
    id: str
    parent: str | None
    """The token that it was made with, and ends with."""
    project: str | None
    """The only project that it reaches, if it is bound to one."""
    purpose: Purpose
    revoked: bool


@final
class TokenPage(TypedDict):
    nextCursor: str | None
    tokens: list[TokenInfo]


WebhookFormat: TypeAlias = Literal["json", "slack"]


@final
class Webhook(TypedDict):
    createdAt: str
    format: WebhookFormat
    givenUp: int
    """Events that were dropped after the last try."""
    id: str
    lastError: str | None
    """Why the latest try failed, if it did."""
    lastTriedAt: str | None
    publicOnly: bool
    """It was made with a token for one project, and so may not reach the server's own
    network.
    """
    url: str
    waiting: int
    """Events that have yet to be delivered."""


@final
class Webhooks(TypedDict):
    webhooks: list[Webhook]


@final
class NewWebhook(TypedDict):
    """The one time that a webhook's secret is seen."""

    createdAt: str
    format: WebhookFormat
    givenUp: int
    """Events that were dropped after the last try."""
    id: str
    lastError: str | None
    """Why the latest try failed, if it did."""
    lastTriedAt: str | None
    publicOnly: bool
    """It was made with a token for one project, and so may not reach the server's own
    network.
    """
    secret: str
    url: str
    waiting: int
    """Events that have yet to be delivered."""


@final
class Settings(TypedDict):
    """A project's settings, which an owner changes."""

    agentAllowance: int
    """Rendered characters that open tensions raised by agents may take in a context."""
    auditDays: int | None
    """Days between scheduled audits."""
    dialogRulings: bool
    """On a local store, an answer in a coding agent's dialog is a person's ruling."""
    learning: bool
    """Rulings shift the ranking of unconfirmed claims."""
    staleConstraintDays: int | None
    staleDecisionDays: int | None
    staleFactDays: int | None
    stalePatternDays: int | None
    stalePreferenceDays: int | None
    unusedDays: int
    """Days without use after which an unconfirmed claim drops to L3."""


Code: TypeAlias = Literal[
    "invalid_input",
    "not_found",
    "unauthenticated",
    "forbidden",
    "wrong_state",
    "storage",
    "unavailable",
    "busy",
    "too_large",
]


@final
class Problem(TypedDict):
    """An error, by RFC 9457."""

    code: Code
    """Stable, for programs to test."""
    detail: str
    hint: str | None
    """What to do next."""
    status: int
    title: str
    type: str


@final
class News(TypedDict):
    """What a receiver is told."""

    event: Event
    parties: list[str]
    """The people behind the two sides."""
    project: str
    tension: Tension | None
    """As it stands when the message is sent. Null once it is deleted."""


@final
class WebhookMessage(TypedDict):
    """The body of a webhook in the format `json`."""

    data: News
    timestamp: str
    type: EventKind
