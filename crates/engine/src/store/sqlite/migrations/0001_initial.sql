-- A `record` is the JSON form of the whole thing. The columns beside it are for finding and
-- guarding it.

CREATE TABLE actors (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    kind TEXT NOT NULL CHECK (kind IN ('human', 'agent')),
    role TEXT NOT NULL CHECK (role IN ('owner', 'member', 'reader')),
    operator TEXT,
    local INTEGER NOT NULL,
    CHECK (kind = 'human' OR role <> 'owner')
) STRICT;
CREATE UNIQUE INDEX one_local_actor_of_each_kind ON actors (kind) WHERE local;

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    record TEXT NOT NULL
) STRICT;

CREATE TABLE projects (
    key TEXT PRIMARY KEY,
    settings TEXT NOT NULL DEFAULT '{}',
    last_claim INTEGER NOT NULL DEFAULT 0,
    last_tension INTEGER NOT NULL DEFAULT 0,
    last_event INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE claims (
    project TEXT NOT NULL,
    id INTEGER NOT NULL,
    status TEXT NOT NULL,
    confirmed INTEGER NOT NULL,
    -- A hash of the normalised text; null once the claim is purged.
    fingerprint BLOB,
    record TEXT NOT NULL,
    -- Apart from the record, because agents may add to them on a confirmed claim.
    sources TEXT NOT NULL,
    uses INTEGER NOT NULL,
    last_used_at INTEGER,
    PRIMARY KEY (project, id)
) STRICT;
CREATE INDEX claims_by_status ON claims (project, status, id);
CREATE INDEX claims_by_fingerprint ON claims (project, fingerprint, id);

CREATE TABLE unchecked (
    project TEXT NOT NULL,
    claim INTEGER NOT NULL,
    PRIMARY KEY (project, claim)
) STRICT, WITHOUT ROWID;

CREATE TABLE terms (
    project TEXT NOT NULL,
    term TEXT NOT NULL,
    claim INTEGER NOT NULL,
    occurrences INTEGER NOT NULL,
    length INTEGER NOT NULL,
    PRIMARY KEY (project, term, claim)
) STRICT, WITHOUT ROWID;

CREATE TABLE vectors (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    project TEXT NOT NULL,
    model TEXT NOT NULL,
    claim INTEGER NOT NULL,
    passage INTEGER NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (project, model, claim, passage)
) STRICT;
CREATE INDEX vectors_in_order ON vectors (project, model, seq);

CREATE TABLE tensions (
    project TEXT NOT NULL,
    id INTEGER NOT NULL,
    claim_a INTEGER NOT NULL,
    claim_b INTEGER NOT NULL CHECK (claim_a < claim_b),
    holder INTEGER,
    status TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, id),
    UNIQUE (project, claim_a, claim_b),
    FOREIGN KEY (project, claim_a) REFERENCES claims,
    FOREIGN KEY (project, claim_b) REFERENCES claims
) STRICT;
CREATE INDEX tensions_by_claim_b ON tensions (project, claim_b);
CREATE INDEX tensions_by_holder ON tensions (project, holder);
CREATE INDEX tensions_by_status ON tensions (project, status, id);

CREATE TABLE suspects (
    project TEXT NOT NULL,
    claim_a INTEGER NOT NULL,
    claim_b INTEGER NOT NULL CHECK (claim_a < claim_b),
    record TEXT NOT NULL,
    PRIMARY KEY (project, claim_a, claim_b),
    FOREIGN KEY (project, claim_a) REFERENCES claims,
    FOREIGN KEY (project, claim_b) REFERENCES claims
) STRICT;

CREATE TABLE events (
    project TEXT NOT NULL,
    seq INTEGER NOT NULL,
    claim INTEGER,
    other_claim INTEGER,
    tension INTEGER,
    record TEXT NOT NULL,
    PRIMARY KEY (project, seq)
) STRICT;
CREATE INDEX events_by_claim ON events (project, claim);
CREATE INDEX events_by_other_claim ON events (project, other_claim);
CREATE INDEX events_by_tension ON events (project, tension);

CREATE TABLE inbox (
    project TEXT NOT NULL,
    actor TEXT NOT NULL,
    event INTEGER NOT NULL,
    PRIMARY KEY (project, actor, event),
    FOREIGN KEY (project, event) REFERENCES events
) STRICT;

-- Holds the writer's name for the length of its transaction, and is empty at rest.
CREATE TABLE acting (actor TEXT NOT NULL) STRICT;
CREATE VIEW acting_person AS
    SELECT name FROM acting JOIN actors ON name = actor WHERE kind = 'human';

-- The arbiter never asks for any of the following. The database refuses them all the same.

CREATE TRIGGER only_a_person_confirms BEFORE INSERT ON claims
WHEN NEW.confirmed AND NOT EXISTS (SELECT 1 FROM acting_person)
BEGIN SELECT RAISE(ABORT, 'only a person can confirm a claim'); END;

CREATE TRIGGER only_a_person_changes_what_is_confirmed BEFORE UPDATE ON claims
WHEN (OLD.confirmed OR NEW.confirmed)
    AND (OLD.project, OLD.id, OLD.status, OLD.confirmed, OLD.record, OLD.fingerprint)
        IS NOT (NEW.project, NEW.id, NEW.status, NEW.confirmed, NEW.record, NEW.fingerprint)
    AND NOT EXISTS (SELECT 1 FROM acting_person)
BEGIN SELECT RAISE(ABORT, 'only a person can change a confirmed claim'); END;

CREATE TRIGGER text_changes_only_by_purge BEFORE UPDATE OF record ON claims
WHEN OLD.record ->> 'text' IS NOT NEW.record ->> 'text'
    AND NOT (NEW.fingerprint IS NULL AND EXISTS (SELECT 1 FROM acting_person))
BEGIN SELECT RAISE(ABORT, 'the text of a claim never changes'); END;

CREATE TRIGGER claims_stay BEFORE DELETE ON claims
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
BEGIN SELECT RAISE(ABORT, 'an event is never deleted'); END;

CREATE TRIGGER events_change_only_by_purge BEFORE UPDATE ON events
WHEN json_remove(OLD.record, '$.reason') <> json_remove(NEW.record, '$.reason')
    OR NOT EXISTS (SELECT 1 FROM acting_person)
BEGIN SELECT RAISE(ABORT, 'an event never changes'); END;
