"""The journal, and what this device keeps about it."""

SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE journal (
    pos INTEGER PRIMARY KEY,   -- order of arrival in this store
    device TEXT NOT NULL,      -- with seq: its place in its device's stream, for transport
    seq INTEGER NOT NULL,
    id TEXT NOT NULL,          -- with subject: its identity, by which entries name each other
    at REAL NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,      -- shared by the entries that one undo takes back
    op TEXT NOT NULL,
    subject TEXT NOT NULL,     -- a memory or a review item
    ref TEXT,                  -- digest of a statement's identity in its source; outlives a purge
    body TEXT NOT NULL
);
CREATE UNIQUE INDEX journal_by_device ON journal (device, seq);
CREATE UNIQUE INDEX journal_by_subject ON journal (subject, id);
CREATE INDEX journal_by_action ON journal (action);

-- The person's undo stack. Labels hold no memory text, so a purge need not reach them.
CREATE TABLE actions (
    place INTEGER PRIMARY KEY,
    action TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0   -- 0, or its place in the order of undoing
);
CREATE INDEX actions_undone ON actions (undone);

-- Files that an action changed on this device, by the digests of their content; NULL is no file.
CREATE TABLE file_changes (action TEXT NOT NULL, path TEXT NOT NULL, before TEXT, after TEXT);
CREATE INDEX file_changes_by_action ON file_changes (action);

-- Exports and backups, which a purge cannot reach and so names.
CREATE TABLE copies (path TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;
"""
