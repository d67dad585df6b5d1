CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE projects (path TEXT PRIMARY KEY) STRICT;

CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects (path),
    worktree TEXT NOT NULL UNIQUE,
    task TEXT NOT NULL
) STRICT;

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects (path),
    running INTEGER NOT NULL,
    record TEXT NOT NULL
) STRICT;
CREATE INDEX sessions_running ON sessions (id) WHERE running;

CREATE TABLE chats (
    session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    state TEXT NOT NULL
) STRICT;

CREATE TABLE drafts (
    session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;

-- What an ended terminal last showed, as the bytes that draw it.
CREATE TABLE screens (
    session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    size TEXT NOT NULL,
    code INTEGER,
    snapshot BLOB NOT NULL
) STRICT;

-- `open` marks a running tool call or an unanswered request.
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    parent INTEGER,
    open INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (session, position)
) STRICT;
CREATE INDEX items_open ON items (session, position) WHERE open;

-- The words of each item, under its id, without a second copy of its text.
CREATE VIRTUAL TABLE item_words USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TABLE unindexed (item INTEGER PRIMARY KEY REFERENCES items (id) ON DELETE CASCADE) STRICT;
CREATE TRIGGER item_added AFTER INSERT ON items BEGIN
    INSERT INTO unindexed VALUES (new.id);
END;
CREATE TRIGGER item_changed AFTER UPDATE ON items BEGIN
    INSERT INTO unindexed VALUES (new.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER item_removed AFTER DELETE ON items BEGIN
    DELETE FROM item_words WHERE rowid = old.id;
END;

CREATE TABLE images (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    media_type TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (session, id)
) STRICT;

-- Entries outlive their sessions. `rule` is the allow rule that would have spared asking the person.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    folder TEXT NOT NULL,
    tool TEXT NOT NULL,
    subject TEXT NOT NULL,
    mode TEXT NOT NULL,
    outcome TEXT NOT NULL,
    decider TEXT NOT NULL,
    reason TEXT NOT NULL,
    rule TEXT
) STRICT;
CREATE INDEX decisions_waiting ON decisions (session) WHERE outcome = '"waiting"';
CREATE INDEX decisions_rule ON decisions (rule) WHERE rule IS NOT NULL;

-- `content` is a digest. `own` marks an allow rule or a setup command that the person saved through Reins.
CREATE TABLE trusted (
    project TEXT NOT NULL,
    content TEXT NOT NULL,
    own INTEGER NOT NULL,
    PRIMARY KEY (project, content)
) STRICT;

-- `push` is the browser's subscription.
CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    access TEXT NOT NULL,
    last_seen INTEGER NOT NULL,
    token_hash BLOB NOT NULL UNIQUE,
    push TEXT
) STRICT;
