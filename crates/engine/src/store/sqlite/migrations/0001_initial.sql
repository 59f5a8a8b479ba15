-- A `record` is the JSON form of the whole thing. The columns beside it are for finding and
-- guarding it. Times are in milliseconds, and truth values are 0 and 1.

CREATE TABLE actors (
    folded_name TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('human', 'agent')),
    role TEXT NOT NULL CHECK (role IN ('owner', 'member', 'reader')),
    is_local INTEGER NOT NULL,
    record TEXT NOT NULL,
    CHECK (kind = 'human' OR role <> 'owner')
) STRICT;
CREATE UNIQUE INDEX one_local_actor_of_each_kind ON actors (kind) WHERE is_local = 1;

CREATE TABLE tokens (
    -- Empty for a token that reaches every project.
    project TEXT NOT NULL,
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    expires_at INTEGER,
    record TEXT NOT NULL
) STRICT;
CREATE INDEX tokens_by_project ON tokens (project, expires_at);

CREATE TABLE projects (
    project TEXT PRIMARY KEY,
    settings TEXT NOT NULL DEFAULT '{}',
    last_claim INTEGER NOT NULL DEFAULT 0,
    last_tension INTEGER NOT NULL DEFAULT 0,
    last_event INTEGER NOT NULL DEFAULT 0,
    -- New whenever the terms of a stored claim change.
    words_version INTEGER NOT NULL DEFAULT (random())
) STRICT;

CREATE TABLE bookmarks (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, name)
) STRICT;

CREATE TABLE claims (
    project TEXT NOT NULL,
    id INTEGER NOT NULL,
    status TEXT NOT NULL,
    confirmed INTEGER NOT NULL,
    -- A hash of the normalised text; null once the claim is purged.
    fingerprint BLOB,
    kind TEXT NOT NULL,
    layer TEXT NOT NULL,
    -- Its call on a context's budget, and how little it matters if it is stale.
    weight INTEGER NOT NULL,
    slack INTEGER NOT NULL,
    verified_at INTEGER NOT NULL,
    -- From here to `sources` is what agents may change on a confirmed claim.
    said_at INTEGER NOT NULL,
    -- 1 while an instruction file holds it, and 2 once an agent has missed it there.
    in_files INTEGER NOT NULL,
    uses INTEGER NOT NULL,
    last_used_at INTEGER,
    sources TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, id)
) STRICT;
CREATE INDEX claims_by_weight ON claims (project, status, weight, verified_at, id);
CREATE INDEX claims_by_age ON claims (project, status, kind, slack, verified_at, id);
CREATE INDEX claims_by_fingerprint ON claims (project, fingerprint, id);
CREATE INDEX claims_in_files ON claims (project, in_files, id) WHERE in_files > 0;
CREATE INDEX claims_as_listed ON claims (project, id, status, kind, layer, weight, said_at, last_used_at);

CREATE TABLE tallies (
    project TEXT NOT NULL,
    status TEXT NOT NULL,
    claims INTEGER NOT NULL,
    PRIMARY KEY (project, status)
) STRICT, WITHOUT ROWID;

CREATE TABLE unchecked (
    project TEXT NOT NULL,
    claim INTEGER NOT NULL,
    PRIMARY KEY (project, claim)
) STRICT, WITHOUT ROWID;

CREATE TABLE terms (
    project TEXT NOT NULL,
    term TEXT NOT NULL,
    confirmed INTEGER NOT NULL,
    claim INTEGER NOT NULL,
    occurrences INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (project, term, confirmed, claim)
) STRICT, WITHOUT ROWID;

CREATE TABLE vector_indexes (
    project TEXT NOT NULL,
    model TEXT NOT NULL,
    id INTEGER NOT NULL,
    last_vector INTEGER NOT NULL,
    complete_through INTEGER NOT NULL,
    PRIMARY KEY (project, model)
) STRICT, WITHOUT ROWID;

CREATE TABLE vectors (
    project TEXT NOT NULL,
    claim INTEGER NOT NULL,
    model TEXT NOT NULL,
    passage INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    confirmed INTEGER NOT NULL,
    sketch BLOB NOT NULL,
    vector BLOB NOT NULL,
    PRIMARY KEY (project, claim, model, passage)
) STRICT;
CREATE INDEX sketches_in_order ON vectors (project, seq, model, claim, confirmed, sketch);

CREATE TABLE tensions (
    project TEXT NOT NULL,
    id INTEGER NOT NULL,
    claim_a INTEGER NOT NULL,
    claim_b INTEGER NOT NULL CHECK (claim_a < claim_b),
    holder INTEGER,
    status TEXT NOT NULL,
    rule TEXT NOT NULL,
    urgency INTEGER NOT NULL,
    proposed INTEGER NOT NULL,
    detected_at INTEGER NOT NULL,
    settled_at INTEGER,
    record TEXT NOT NULL,
    PRIMARY KEY (project, id),
    UNIQUE (project, claim_a, claim_b),
    FOREIGN KEY (project, claim_a) REFERENCES claims,
    FOREIGN KEY (project, claim_b) REFERENCES claims
) STRICT;
CREATE INDEX tensions_by_claim_b ON tensions (project, claim_b, id);
CREATE INDEX tensions_by_holder ON tensions (project, holder, id);
CREATE INDEX tensions_by_status ON tensions (project, status, rule, holder, urgency, id);
CREATE INDEX tensions_by_ruling ON tensions (project, settled_at, id);

CREATE TABLE suspects (
    project TEXT NOT NULL,
    claim_a INTEGER NOT NULL,
    claim_b INTEGER NOT NULL CHECK (claim_a < claim_b),
    doubt INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, claim_a, claim_b),
    FOREIGN KEY (project, claim_a) REFERENCES claims,
    FOREIGN KEY (project, claim_b) REFERENCES claims
) STRICT;
CREATE INDEX suspects_by_claim_b ON suspects (project, claim_b);
CREATE INDEX suspects_by_doubt ON suspects (project, doubt, claim_a, claim_b);

-- Pairs that say the same, and were not merged.
CREATE TABLE duplicates (
    project TEXT NOT NULL,
    claim_a INTEGER NOT NULL,
    claim_b INTEGER NOT NULL,
    PRIMARY KEY (project, claim_a, claim_b)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
    project TEXT NOT NULL,
    seq INTEGER NOT NULL,
    claim INTEGER,
    other_claim INTEGER,
    tension INTEGER,
    record TEXT NOT NULL,
    PRIMARY KEY (project, seq)
) STRICT;
CREATE INDEX events_by_claim ON events (project, claim, seq);
CREATE INDEX events_by_other_claim ON events (project, other_claim, seq) WHERE other_claim IS NOT NULL;
CREATE INDEX events_by_tension ON events (project, tension, seq) WHERE tension IS NOT NULL;

CREATE TABLE inbox (
    project TEXT NOT NULL,
    actor TEXT NOT NULL,
    event INTEGER NOT NULL,
    PRIMARY KEY (project, actor, event),
    FOREIGN KEY (project, event) REFERENCES events
) STRICT;
CREATE INDEX inbox_by_event ON inbox (project, event);

CREATE TABLE webhooks (
    project TEXT NOT NULL,
    id TEXT NOT NULL,
    secret TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, id)
) STRICT;

-- It holds no text: a message is written from the records when it is sent.
CREATE TABLE outbox (
    project TEXT NOT NULL,
    webhook TEXT NOT NULL,
    event INTEGER NOT NULL,
    attempts INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    PRIMARY KEY (project, webhook, event)
) STRICT;
CREATE INDEX outbox_by_time ON outbox (due_at);

CREATE TABLE requests (
    project TEXT NOT NULL,
    actor TEXT NOT NULL,
    request_key TEXT NOT NULL,
    digest TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (project, actor, request_key)
) STRICT;
CREATE INDEX requests_by_time ON requests (project, made_at);

-- Users' messages that have yet to be checked.
CREATE TABLE captures (
    project TEXT NOT NULL,
    id INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, id)
) STRICT;

-- Holds the writer's name for the length of its transaction, and is empty at rest.
CREATE TABLE acting (actor TEXT NOT NULL, erasing TEXT) STRICT;
CREATE VIEW acting_person AS
    SELECT name, erasing FROM acting JOIN actors ON name = actor WHERE kind = 'human';

-- The arbiter never asks for any of the following. The database refuses them all the same.

CREATE TRIGGER only_a_person_confirms BEFORE INSERT ON claims
WHEN NEW.confirmed AND NOT EXISTS (SELECT 1 FROM acting_person)
BEGIN SELECT RAISE(ABORT, 'only a person can confirm a claim'); END;

CREATE TRIGGER only_a_person_changes_what_is_confirmed BEFORE UPDATE ON claims
WHEN (OLD.confirmed OR NEW.confirmed)
    AND (OLD.project, OLD.id, OLD.status, OLD.confirmed, OLD.record, OLD.fingerprint, OLD.weight)
        IS NOT (NEW.project, NEW.id, NEW.status, NEW.confirmed, NEW.record, NEW.fingerprint, NEW.weight)
    AND NOT EXISTS (SELECT 1 FROM acting_person)
BEGIN SELECT RAISE(ABORT, 'only a person can change a confirmed claim'); END;

CREATE TRIGGER text_changes_only_by_purge BEFORE UPDATE OF record ON claims
WHEN OLD.record ->> 'text' IS NOT NEW.record ->> 'text'
    AND NOT (NEW.fingerprint IS NULL AND EXISTS (SELECT 1 FROM acting_person))
BEGIN SELECT RAISE(ABORT, 'the text of a claim never changes'); END;

CREATE TRIGGER claims_stay BEFORE DELETE ON claims
WHEN NOT EXISTS (SELECT 1 FROM acting_person WHERE erasing = OLD.project)
BEGIN SELECT RAISE(ABORT, 'a claim is never deleted'); END;

CREATE TRIGGER only_a_person_disputes_what_is_confirmed AFTER INSERT ON tensions
WHEN NEW.status = 'open'
    AND EXISTS (SELECT 1 FROM claims
                WHERE project = NEW.project AND id IN (NEW.claim_a, NEW.claim_b) AND confirmed)
    AND NOT EXISTS (SELECT 1 FROM acting_person)
BEGIN SELECT RAISE(ABORT, 'only a person can dispute a confirmed claim'); END;

CREATE TRIGGER only_a_person_settles BEFORE UPDATE OF status ON tensions
WHEN OLD.status <> NEW.status
    AND (OLD.status IN ('open', 'resolved', 'accepted')
        OR NEW.status IN ('resolved', 'accepted')
        OR (NEW.status = 'open' AND EXISTS (
            SELECT 1 FROM claims
            WHERE project = NEW.project AND id IN (NEW.claim_a, NEW.claim_b) AND confirmed)))
    AND NOT EXISTS (SELECT 1 FROM acting_person)
BEGIN SELECT RAISE(ABORT, 'only a person can settle or reopen a tension'); END;

CREATE TRIGGER only_a_person_deletes_a_tension BEFORE DELETE ON tensions
WHEN NOT EXISTS (SELECT 1 FROM acting_person)
BEGIN SELECT RAISE(ABORT, 'only a person can delete a tension'); END;

CREATE TRIGGER events_stay BEFORE DELETE ON events
WHEN NOT EXISTS (SELECT 1 FROM acting_person WHERE erasing = OLD.project)
BEGIN SELECT RAISE(ABORT, 'an event is never deleted'); END;

CREATE TRIGGER events_change_only_by_purge BEFORE UPDATE ON events
WHEN json_remove(OLD.record, '$.reason') <> json_remove(NEW.record, '$.reason')
    OR NOT EXISTS (SELECT 1 FROM acting_person)
BEGIN SELECT RAISE(ABORT, 'an event never changes'); END;
