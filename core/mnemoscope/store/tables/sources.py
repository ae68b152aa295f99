"""What importing keeps on this device."""

SCHEMA = """
-- Each file or folder that a person imported, with the options that watching it uses again.
CREATE TABLE sources (
    path TEXT PRIMARY KEY,
    scope TEXT,
    date_order TEXT,
    watched INTEGER NOT NULL DEFAULT 0,
    action TEXT NOT NULL,         -- of the latest import that changed something
    imported REAL NOT NULL,
    unfinished INTEGER NOT NULL   -- its latest import is running, or was stopped
) WITHOUT ROWID;

CREATE TABLE imports (action TEXT PRIMARY KEY, at REAL NOT NULL, paths TEXT NOT NULL, counts TEXT NOT NULL);

CREATE TABLE source_files (
    path TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified REAL NOT NULL,
    read REAL NOT NULL,
    counts TEXT NOT NULL,
    warnings TEXT NOT NULL,
    bookmark TEXT                 -- where watching goes on
) WITHOUT ROWID;
CREATE INDEX source_files_by_source ON source_files (source);
-- A warning may quote a line of its file.
CREATE TRIGGER source_warnings_purged AFTER INSERT ON purged BEGIN
    UPDATE source_files SET warnings = '[]' WHERE warnings != '[]';
END;

-- The facts that each editable file held when it was last read. `ref` and `wording` are digests.
-- `key` is the digest of a fact's own id, or a plain row's place in its file.
CREATE TABLE source_facts (
    path TEXT, ref TEXT, key TEXT, wording TEXT NOT NULL, memory TEXT NOT NULL, PRIMARY KEY (path, ref)
) WITHOUT ROWID;
CREATE INDEX source_facts_by_key ON source_facts (key) WHERE key IS NOT NULL;
CREATE INDEX source_facts_by_memory ON source_facts (memory);
CREATE TRIGGER source_facts_purged AFTER INSERT ON purged BEGIN
    DELETE FROM source_facts WHERE memory = new.id;
END;

-- Tool calls that were stored before their result was written.
CREATE TABLE unfinished_calls (ref TEXT PRIMARY KEY) WITHOUT ROWID;
"""
