"""What the skill miner keeps on this device."""

SCHEMA = """
CREATE TABLE skill_events (
    number INTEGER PRIMARY KEY,       -- the memory that it was read from
    scope TEXT NOT NULL,
    event TEXT NOT NULL,              -- JSON: a request, attempts at steps, or the steps of a known skill
    mined INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX skill_events_by_scope ON skill_events (scope, mined);
CREATE INDEX skill_events_of_skills ON skill_events (scope) WHERE event LIKE '{"skill"%';

-- `changed` counts the changes to a project's events since it was last mined.
CREATE TABLE skill_projects (scope TEXT PRIMARY KEY, changed INTEGER NOT NULL) WITHOUT ROWID;
CREATE TRIGGER skill_event_added AFTER INSERT ON skill_events BEGIN
    INSERT INTO skill_projects VALUES (new.scope, 1) ON CONFLICT DO UPDATE SET changed = changed + 1;
END;
CREATE TRIGGER skill_event_removed AFTER DELETE ON skill_events BEGIN
    UPDATE skill_projects SET changed = changed + 1 WHERE scope = old.scope;
END;
CREATE TRIGGER skill_event_purged AFTER DELETE ON memories BEGIN
    DELETE FROM skill_events WHERE number = old.number;
END;

-- What a waiting item's files held when it was last brought up to date.
CREATE TABLE skill_files_seen (
    item TEXT, path TEXT, digest TEXT, PRIMARY KEY (item, path)
) WITHOUT ROWID;
"""
