"""What the journal says of each memory and review item today. All of it can be rebuilt."""

SCHEMA = """
CREATE TABLE memories (
    number INTEGER PRIMARY KEY,   -- the journal position of its first entry
    id TEXT NOT NULL UNIQUE,
    key TEXT,                     -- digest of scope and normalised text; NULL for an episode
    text TEXT NOT NULL,
    kind TEXT NOT NULL,
    scope TEXT NOT NULL,
    tags TEXT NOT NULL,           -- a JSON array
    status TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    source TEXT NOT NULL,
    speaker TEXT NOT NULL,
    conversation TEXT NOT NULL,
    origin TEXT NOT NULL,
    at REAL NOT NULL,             -- when it was first said
    revised REAL NOT NULL,        -- when a field last changed
    up INTEGER NOT NULL,
    down INTEGER NOT NULL,
    contested INTEGER NOT NULL,
    conflict TEXT                 -- the id of its open sync item
);
CREATE INDEX memories_by_key ON memories (key) WHERE key IS NOT NULL;
CREATE INDEX memories_by_conversation ON memories (conversation) WHERE conversation != '';
CREATE INDEX memories_by_conflict ON memories (conflict) WHERE conflict IS NOT NULL;
CREATE INDEX memories_by_text ON memories (lower(substr(text, 1, 24)));

-- Each memory as fixed-size records, so that a million load into numpy in one query.
-- A memory that is gone keeps a row, which tells readers that follow `tick` to drop it.
CREATE TABLE standings (
    number INTEGER PRIMARY KEY,
    tick INTEGER NOT NULL,
    traits BLOB NOT NULL,
    evidence BLOB NOT NULL
);
CREATE INDEX standings_by_tick ON standings (tick);

CREATE TABLE scopes (number INTEGER PRIMARY KEY, scope TEXT NOT NULL UNIQUE);
CREATE TABLE tallies (
    scope TEXT, kind TEXT, status TEXT, count INTEGER NOT NULL, PRIMARY KEY (scope, kind, status)
) WITHOUT ROWID;
CREATE TABLE tags (tag TEXT, number INTEGER, PRIMARY KEY (tag, number)) WITHOUT ROWID;
CREATE INDEX tags_by_memory ON tags (number);
CREATE TABLE dates (number INTEGER NOT NULL, phrase TEXT NOT NULL, start TEXT NOT NULL, end TEXT NOT NULL);
CREATE INDEX dates_by_memory ON dates (number);
CREATE TABLE refs (ref TEXT, memory TEXT, PRIMARY KEY (ref, memory)) WITHOUT ROWID;
CREATE TABLE purged (id TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE VIRTUAL TABLE keywords USING fts5(
    words, content='', contentless_delete=1, tokenize='porter unicode61 remove_diacritics 2'
);

CREATE TABLE review_items (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    state TEXT NOT NULL,          -- pending, decided or stale
    scope TEXT NOT NULL,
    title TEXT NOT NULL,
    preview TEXT NOT NULL,
    payload TEXT NOT NULL,        -- a JSON object that its kind defines
    weight REAL NOT NULL,
    revision TEXT NOT NULL,
    opened REAL NOT NULL,
    closed REAL,
    choice TEXT,
    action TEXT,
    device TEXT,
    result TEXT NOT NULL
);
CREATE INDEX review_items_by_state ON review_items (state, kind);
CREATE TABLE review_memories (
    item TEXT, memory TEXT,
    place INTEGER,                -- NULL when only an earlier draft cited it
    PRIMARY KEY (item, memory)
) WITHOUT ROWID;
CREATE INDEX review_memories_by_memory ON review_memories (memory);
"""
