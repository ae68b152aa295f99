"""What sync keeps on this device. None of it holds a memory's text, and none of it travels."""

SCHEMA = """
CREATE TABLE peers (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    address TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,                   -- folder, lino or server
    auto INTEGER NOT NULL DEFAULT 0,      -- whether the timer syncs it
    tried REAL,
    synced REAL,
    failed INTEGER NOT NULL DEFAULT 0,
    problem TEXT NOT NULL DEFAULT '',     -- why the last try failed, or what it warned of
    sent_to INTEGER NOT NULL DEFAULT 0,   -- it has our journal up to this position
    mark TEXT NOT NULL DEFAULT ''         -- how far we have read: a server's mark, or a log's digest
);

-- The marks that this store gave out as a server. A copy restored from before a mark does not know it.
CREATE TABLE marks (pos INTEGER PRIMARY KEY, mark TEXT NOT NULL UNIQUE);

-- The files of a shared folder that were read or written whole, and the entries in each.
CREATE TABLE folder_files (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    peer INTEGER NOT NULL,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL,
    unpurged INTEGER NOT NULL,            -- 2 if it holds text that the store has erased; 1 if it may
    UNIQUE (peer, name)
);
CREATE TABLE folder_entries (file INTEGER, pos INTEGER, PRIMARY KEY (file, pos)) WITHOUT ROWID;
CREATE INDEX folder_entries_by_pos ON folder_entries (pos);
CREATE TRIGGER folder_file_dropped AFTER DELETE ON folder_files BEGIN
    DELETE FROM folder_entries WHERE file = old.number;
END;
CREATE TRIGGER entry_erased AFTER UPDATE OF body ON journal WHEN new.body != old.body BEGIN
    UPDATE folder_files SET unpurged = 1
    WHERE number IN (SELECT file FROM folder_entries WHERE pos = new.pos);
END;

-- The version of each event that a .lino peer was last seen with, and the revisions that it stands for.
CREATE TABLE lino_versions (
    peer INTEGER,
    memory TEXT,
    digest TEXT NOT NULL,
    writes INTEGER NOT NULL,
    heads TEXT NOT NULL,                  -- separated by spaces; none for the text as first observed
    PRIMARY KEY (peer, memory)
) WITHOUT ROWID;

CREATE TRIGGER peer_removed AFTER DELETE ON peers BEGIN
    DELETE FROM folder_files WHERE peer = old.number;
    DELETE FROM lino_versions WHERE peer = old.number;
END;

-- The runs of journal positions that each merge brought, and those that an undo has set aside.
CREATE TABLE merges (
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    action TEXT NOT NULL,
    source TEXT NOT NULL,
    aside INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX merges_by_action ON merges (action);
CREATE INDEX merges_aside ON merges (source) WHERE aside;
CREATE TABLE set_aside (pos INTEGER PRIMARY KEY);
"""
