-- Claims can have an end, by which the expired ones are found.

ALTER TABLE claims ADD COLUMN expires_at INTEGER;
CREATE INDEX claims_by_end ON claims (project, expires_at) WHERE expires_at IS NOT NULL;
