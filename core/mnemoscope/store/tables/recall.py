"""What recall keeps on this device."""

SCHEMA = """
CREATE TABLE served (number INTEGER PRIMARY KEY, count INTEGER NOT NULL, last REAL NOT NULL);

-- Unit vectors in float32, all of the space that `meta` names. A stamp is never used twice.
CREATE TABLE vectors (
    stamp INTEGER PRIMARY KEY AUTOINCREMENT, number INTEGER NOT NULL UNIQUE, vector BLOB NOT NULL
);
-- Vectors that were deleted here and may still be in the graph file.
CREATE TABLE dropped_vectors (stamp INTEGER PRIMARY KEY, number INTEGER NOT NULL);
CREATE TABLE centroids (kind TEXT PRIMARY KEY, vector BLOB NOT NULL) WITHOUT ROWID;

CREATE TABLE recalls (
    place INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    at REAL NOT NULL,
    actor TEXT NOT NULL,
    query TEXT NOT NULL,
    hits INTEGER NOT NULL,
    shift REAL NOT NULL,    -- where tuning stood
    used TEXT,              -- a JSON array of ids; NULL until usage is reported
    trace TEXT NOT NULL     -- JSON: the request, the plan and each candidate's fate, by id and with no text
);
CREATE INDEX recalls_reported ON recalls (at) WHERE used IS NOT NULL;
CREATE TABLE tuning (
    place INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    usage REAL NOT NULL,
    shift REAL NOT NULL,
    threshold REAL NOT NULL,
    expansion REAL NOT NULL
);

CREATE TRIGGER vector_of_old_text AFTER UPDATE OF text, kind ON memories
WHEN new.text != old.text OR new.kind = 'tool_call' BEGIN
    INSERT OR IGNORE INTO dropped_vectors SELECT stamp, number FROM vectors WHERE number = old.number;
    DELETE FROM vectors WHERE number = old.number;
END;
CREATE TRIGGER recall_of_gone AFTER DELETE ON memories BEGIN
    INSERT OR IGNORE INTO dropped_vectors SELECT stamp, number FROM vectors WHERE number = old.number;
    DELETE FROM vectors WHERE number = old.number;
    DELETE FROM served WHERE number = old.number;
END;
-- A query that found a memory may quote it, and the centroid of a few memories is nearly their vectors.
CREATE TRIGGER recall_of_purged AFTER INSERT ON purged BEGIN
    DELETE FROM recalls WHERE instr(trace, new.id);
    DELETE FROM centroids;
    DELETE FROM meta WHERE key = 'routing';
END;
"""
