"""What the review detectors keep on this device: hashes and numbers, and no words."""

SCHEMA = """
-- The active facts that have been looked at.
CREATE TABLE review_facts (
    number INTEGER PRIMARY KEY,
    wording TEXT NOT NULL,        -- digest of the scope and text that were seen
    batch INTEGER NOT NULL,       -- the tick at which that batch began
    keys TEXT NOT NULL            -- a JSON array of its rows in review_keys
);
-- Facts that share a key may disagree or say the same. No others are compared.
CREATE TABLE review_keys (key INTEGER, number INTEGER, PRIMARY KEY (key, number)) WITHOUT ROWID;
-- Facts that wait for the language model, if one is set.
CREATE TABLE review_unjudged (number INTEGER PRIMARY KEY);

CREATE TRIGGER review_facts_leave AFTER DELETE ON review_facts BEGIN
    DELETE FROM review_keys WHERE number = old.number AND key IN (SELECT value FROM json_each(old.keys));
    DELETE FROM review_unjudged WHERE number = old.number;
END;
CREATE TRIGGER review_facts_follow_memories AFTER DELETE ON memories BEGIN
    DELETE FROM review_facts WHERE number = old.number;
END;
"""
