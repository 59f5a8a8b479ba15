-- A conversation can take back what it relayed, while no person backs that.

CREATE FUNCTION is_of_acting_conversation(claim json) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT coalesce(
        claim ->> 'relayed' = 'true'
            AND claim ->> 'source' = current_setting('atodds.conversation', true)
            AND claim -> 'assertedBy' ->> 'name' = current_setting('atodds.actor', true),
        false)
$$;

DROP TRIGGER only_a_person_withholds_what_is_protected ON claims;

CREATE TRIGGER only_a_person_withholds_what_is_protected BEFORE UPDATE ON claims FOR EACH ROW
WHEN (OLD.protection > 0
    AND NOT acting_person()
    AND (NEW.status IS DISTINCT FROM NEW.record::json ->> 'status' OR (OLD.status <> NEW.status
        AND NOT (
            OLD.status IN ('active', 'disputed', 'held') AND NEW.status IN ('active', 'disputed', 'held')
            AND (is_rechecking() OR is_new(OLD.id)
                OR (OLD.status = 'held' AND NEW.status = 'active' AND OLD.confirmed = 0)
                OR (OLD.protection = 1 AND NEW.status = 'disputed')))
        AND NOT (
            OLD.protection = 1 AND OLD.status IN ('active', 'held') AND NEW.status = 'retired'
            AND is_of_acting_conversation(OLD.record::json)))))
EXECUTE FUNCTION refuse('only a person can end or hold a protected claim');
