-- A conversation can take back what it relayed, while no person backs that.

ALTER TABLE acting ADD COLUMN conversation TEXT;

DROP TRIGGER only_a_person_withholds_what_is_protected;

CREATE TRIGGER only_a_person_withholds_what_is_protected BEFORE UPDATE ON claims
WHEN OLD.protection > 0
    AND NOT EXISTS (SELECT 1 FROM acting_person)
    AND (NEW.status IS NOT NEW.record ->> 'status' OR (OLD.status <> NEW.status
        AND NOT (
            OLD.status IN ('active', 'disputed', 'held') AND NEW.status IN ('active', 'disputed', 'held')
            AND (EXISTS (SELECT 1 FROM acting WHERE rechecking OR OLD.id > last_claim)
                OR (OLD.status = 'held' AND NEW.status = 'active' AND NOT OLD.confirmed)
                OR (OLD.protection = 1 AND NEW.status = 'disputed')))
        AND NOT (
            OLD.protection = 1 AND OLD.status IN ('active', 'held') AND NEW.status = 'retired'
            AND OLD.record ->> 'relayed'
            AND EXISTS (SELECT 1 FROM acting
                        WHERE conversation = OLD.record ->> 'source' AND actor = OLD.record ->> '$.assertedBy.name'))))
BEGIN SELECT RAISE(ABORT, 'only a person can end or hold a protected claim'); END;
