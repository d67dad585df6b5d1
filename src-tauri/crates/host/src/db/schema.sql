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

-- `open` marks a running tool call or an unanswered request.
CREATE TABLE items (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    parent INTEGER,
    open INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (session, position)
) STRICT;
CREATE INDEX items_open ON items (session, position) WHERE open;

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
