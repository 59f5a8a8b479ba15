-- A `record` is the JSON form of the whole thing. The columns beside it are for finding and
-- guarding it. Times are in milliseconds, and truth values are 0 and 1.

CREATE TABLE actors (
    folded_name TEXT COLLATE "C" PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('human', 'agent')),
    role TEXT NOT NULL CHECK (role IN ('owner', 'member', 'reader')),
    is_local BIGINT NOT NULL,
    record TEXT NOT NULL,
    CHECK (kind = 'human' OR role <> 'owner')
);
CREATE UNIQUE INDEX one_local_actor_of_each_kind ON actors (kind) WHERE is_local = 1;

CREATE TABLE tokens (
    -- Empty for a token that reaches every project.
    project TEXT COLLATE "C" NOT NULL,
    id TEXT COLLATE "C" PRIMARY KEY,
    hash TEXT COLLATE "C" NOT NULL UNIQUE,
    expires_at BIGINT,
    record TEXT NOT NULL
);
CREATE INDEX tokens_by_project ON tokens (project, expires_at);

CREATE TABLE projects (
    project TEXT COLLATE "C" PRIMARY KEY,
    settings TEXT NOT NULL DEFAULT '{}',
    last_claim BIGINT NOT NULL DEFAULT 0,
    last_tension BIGINT NOT NULL DEFAULT 0,
    last_event BIGINT NOT NULL DEFAULT 0,
    -- New whenever the terms of a stored claim change.
    words_version BIGINT NOT NULL DEFAULT (random() * 9e18)::bigint
);

CREATE TABLE bookmarks (
    project TEXT COLLATE "C" NOT NULL,
    name TEXT COLLATE "C" NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, name)
);

CREATE TABLE claims (
    project TEXT COLLATE "C" NOT NULL,
    id BIGINT NOT NULL,
    status TEXT COLLATE "C" NOT NULL,
    confirmed BIGINT NOT NULL,
    -- A hash of the normalised text; null once the claim is purged.
    fingerprint BYTEA,
    kind TEXT COLLATE "C" NOT NULL,
    layer TEXT COLLATE "C" NOT NULL,
    -- Its call on a context's budget, and how little it matters if it is stale.
    weight BIGINT NOT NULL,
    slack BIGINT NOT NULL,
    verified_at BIGINT NOT NULL,
    -- From here to `sources` is what agents may change on a confirmed claim.
    said_at BIGINT NOT NULL,
    -- 1 while an instruction file holds it, and 2 once an agent has missed it there.
    in_files BIGINT NOT NULL,
    uses BIGINT NOT NULL,
    last_used_at BIGINT,
    sources TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
CREATE INDEX claims_by_weight ON claims (project, status, weight, verified_at, id);
CREATE INDEX claims_by_age ON claims (project, status, kind, slack, verified_at, id);
CREATE INDEX claims_by_fingerprint ON claims (project, fingerprint, id);
CREATE INDEX claims_in_files ON claims (project, in_files, id) WHERE in_files > 0;

CREATE TABLE tallies (
    project TEXT COLLATE "C" NOT NULL,
    status TEXT COLLATE "C" NOT NULL,
    claims BIGINT NOT NULL,
    PRIMARY KEY (project, status)
);

CREATE TABLE unchecked (
    project TEXT COLLATE "C" NOT NULL,
    claim BIGINT NOT NULL,
    PRIMARY KEY (project, claim)
);

CREATE TABLE terms (
    project TEXT COLLATE "C" NOT NULL,
    term TEXT COLLATE "C" NOT NULL,
    confirmed BIGINT NOT NULL,
    claim BIGINT NOT NULL,
    occurrences BIGINT NOT NULL,
    length BIGINT NOT NULL,
    PRIMARY KEY (project, term, confirmed, claim) INCLUDE (occurrences, length)
);

CREATE TABLE vector_indexes (
    project TEXT COLLATE "C" NOT NULL,
    model TEXT COLLATE "C" NOT NULL,
    id BIGINT NOT NULL,
    last_vector BIGINT NOT NULL,
    complete_through BIGINT NOT NULL,
    PRIMARY KEY (project, model)
);

CREATE TABLE vectors (
    project TEXT COLLATE "C" NOT NULL,
    claim BIGINT NOT NULL,
    model TEXT COLLATE "C" NOT NULL,
    passage BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    confirmed BIGINT NOT NULL,
    sketch BYTEA NOT NULL,
    vector vector NOT NULL,
    PRIMARY KEY (project, claim, model, passage)
);
CREATE INDEX sketches_in_order ON vectors (project, seq, model, claim, confirmed, sketch);

CREATE TABLE tensions (
    project TEXT COLLATE "C" NOT NULL,
    id BIGINT NOT NULL,
    claim_a BIGINT NOT NULL,
    claim_b BIGINT NOT NULL CHECK (claim_a < claim_b),
    holder BIGINT,
    status TEXT COLLATE "C" NOT NULL,
    rule TEXT COLLATE "C" NOT NULL,
    urgency BIGINT NOT NULL,
    proposed BIGINT NOT NULL,
    detected_at BIGINT NOT NULL,
    settled_at BIGINT,
    record TEXT NOT NULL,
    PRIMARY KEY (project, id),
    UNIQUE (project, claim_a, claim_b),
    FOREIGN KEY (project, claim_a) REFERENCES claims,
    FOREIGN KEY (project, claim_b) REFERENCES claims
);
CREATE INDEX tensions_by_claim_b ON tensions (project, claim_b, id);
CREATE INDEX tensions_by_holder ON tensions (project, holder, id);
CREATE INDEX tensions_by_status ON tensions (project, status, rule, holder, urgency, id);
CREATE INDEX tensions_by_ruling ON tensions (project, settled_at, id);

CREATE TABLE suspects (
    project TEXT COLLATE "C" NOT NULL,
    claim_a BIGINT NOT NULL,
    claim_b BIGINT NOT NULL CHECK (claim_a < claim_b),
    doubt BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, claim_a, claim_b),
    FOREIGN KEY (project, claim_a) REFERENCES claims,
    FOREIGN KEY (project, claim_b) REFERENCES claims
);
CREATE INDEX suspects_by_claim_b ON suspects (project, claim_b);
CREATE INDEX suspects_by_doubt ON suspects (project, doubt, claim_a, claim_b);

-- Pairs that say the same, and were not merged.
CREATE TABLE duplicates (
    project TEXT COLLATE "C" NOT NULL,
    claim_a BIGINT NOT NULL,
    claim_b BIGINT NOT NULL,
    PRIMARY KEY (project, claim_a, claim_b)
);

CREATE TABLE events (
    project TEXT COLLATE "C" NOT NULL,
    seq BIGINT NOT NULL,
    claim BIGINT,
    other_claim BIGINT,
    tension BIGINT,
    record TEXT NOT NULL,
    PRIMARY KEY (project, seq)
);
CREATE INDEX events_by_claim ON events (project, claim, seq);
CREATE INDEX events_by_other_claim ON events (project, other_claim, seq) WHERE other_claim IS NOT NULL;
CREATE INDEX events_by_tension ON events (project, tension, seq) WHERE tension IS NOT NULL;

CREATE TABLE inbox (
    project TEXT COLLATE "C" NOT NULL,
    actor TEXT COLLATE "C" NOT NULL,
    event BIGINT NOT NULL,
    PRIMARY KEY (project, actor, event),
    FOREIGN KEY (project, event) REFERENCES events
);
CREATE INDEX inbox_by_event ON inbox (project, event);

CREATE TABLE webhooks (
    project TEXT COLLATE "C" NOT NULL,
    id TEXT COLLATE "C" NOT NULL,
    secret TEXT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, id)
);

-- It holds no text: a message is written from the records when it is sent.
CREATE TABLE outbox (
    project TEXT COLLATE "C" NOT NULL,
    webhook TEXT COLLATE "C" NOT NULL,
    event BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    PRIMARY KEY (project, webhook, event)
);
CREATE INDEX outbox_by_time ON outbox (due_at);

CREATE TABLE requests (
    project TEXT COLLATE "C" NOT NULL,
    actor TEXT COLLATE "C" NOT NULL,
    request_key TEXT COLLATE "C" NOT NULL,
    digest TEXT NOT NULL,
    made_at BIGINT NOT NULL,
    reply TEXT NOT NULL,
    PRIMARY KEY (project, actor, request_key)
);
CREATE INDEX requests_by_time ON requests (project, made_at);

-- Users' messages that have yet to be checked.
CREATE TABLE captures (
    project TEXT COLLATE "C" NOT NULL,
    id BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (project, id)
);

-- A transaction names its writer in the setting atodds.actor, which ends with it.
CREATE FUNCTION acting_person() RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT 1 FROM atodds.actors WHERE name = current_setting('atodds.actor', true) AND kind = 'human')
$$;

CREATE FUNCTION is_erasing(project text) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT coalesce(project = current_setting('atodds.erasing', true), false) AND atodds.acting_person()
$$;

CREATE FUNCTION has_confirmed_side(tension tensions) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (
        SELECT 1 FROM atodds.claims
        WHERE project = tension.project AND id IN (tension.claim_a, tension.claim_b) AND confirmed = 1)
$$;

CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE EXCEPTION '%', TG_ARGV[0]; END
$$;

-- The arbiter never asks for any of the following. The database refuses them all the same.

CREATE TRIGGER only_a_person_confirms BEFORE INSERT ON claims FOR EACH ROW
WHEN (NEW.confirmed = 1 AND NOT acting_person())
EXECUTE FUNCTION refuse('only a person can confirm a claim');

CREATE TRIGGER only_a_person_changes_what_is_confirmed BEFORE UPDATE ON claims FOR EACH ROW
WHEN ((OLD.confirmed = 1 OR NEW.confirmed = 1)
    AND (OLD.project, OLD.id, OLD.status, OLD.confirmed, OLD.record, OLD.fingerprint, OLD.weight)
        IS DISTINCT FROM (NEW.project, NEW.id, NEW.status, NEW.confirmed, NEW.record, NEW.fingerprint, NEW.weight)
    AND NOT acting_person())
EXECUTE FUNCTION refuse('only a person can change a confirmed claim');

CREATE TRIGGER text_changes_only_by_purge BEFORE UPDATE OF record ON claims FOR EACH ROW
WHEN (OLD.record::json ->> 'text' IS DISTINCT FROM NEW.record::json ->> 'text'
    AND NOT (NEW.fingerprint IS NULL AND acting_person()))
EXECUTE FUNCTION refuse('the text of a claim never changes');

CREATE TRIGGER claims_stay BEFORE DELETE ON claims FOR EACH ROW
WHEN (NOT is_erasing(OLD.project))
EXECUTE FUNCTION refuse('a claim is never deleted');

CREATE TRIGGER only_a_person_disputes_what_is_confirmed AFTER INSERT ON tensions FOR EACH ROW
WHEN (NEW.status = 'open' AND has_confirmed_side(NEW) AND NOT acting_person())
EXECUTE FUNCTION refuse('only a person can dispute a confirmed claim');

CREATE TRIGGER only_a_person_settles BEFORE UPDATE OF status ON tensions FOR EACH ROW
WHEN (OLD.status <> NEW.status
    AND (OLD.status IN ('open', 'resolved', 'accepted')
        OR NEW.status IN ('resolved', 'accepted')
        OR (NEW.status = 'open' AND has_confirmed_side(NEW)))
    AND NOT acting_person())
EXECUTE FUNCTION refuse('only a person can settle or reopen a tension');

CREATE TRIGGER only_a_person_deletes_a_tension BEFORE DELETE ON tensions FOR EACH ROW
WHEN (NOT acting_person())
EXECUTE FUNCTION refuse('only a person can delete a tension');

CREATE TRIGGER events_stay BEFORE DELETE ON events FOR EACH ROW
WHEN (NOT is_erasing(OLD.project))
EXECUTE FUNCTION refuse('an event is never deleted');

CREATE TRIGGER events_change_only_by_purge BEFORE UPDATE ON events FOR EACH ROW
WHEN (OLD.record::jsonb - 'reason' <> NEW.record::jsonb - 'reason' OR NOT acting_person())
EXECUTE FUNCTION refuse('an event never changes');
