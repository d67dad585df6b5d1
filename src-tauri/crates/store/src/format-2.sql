ALTER TABLE decisions ADD COLUMN project TEXT NOT NULL DEFAULT '';
ALTER TABLE decisions ADD COLUMN explanation TEXT;
ALTER TABLE decisions ADD COLUMN note TEXT;
UPDATE decisions SET project = coalesce((SELECT project FROM sessions WHERE sessions.id = decisions.session), folder);

-- A turn holds the items from `first_item` up to, but without, `end_item`. It is open while it has no outcome.
CREATE TABLE turns (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    message TEXT,
    first_item INTEGER NOT NULL,
    end_item INTEGER,
    started INTEGER,
    ended INTEGER,
    outcome TEXT,
    vendor_start TEXT,
    vendor_end TEXT,
    usage TEXT,
    checkpoint TEXT,
    files TEXT,
    conversation TEXT,
    planning INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (session, number)
) STRICT, WITHOUT ROWID;

-- Each message in a chat of format 1 began a turn. Its last item, apart from a subagent's and from other notices, says
-- how it ended. The turn that a killed host left running stays open.
WITH spans AS MATERIALIZED (
    SELECT session, row_number() OVER chat AS number, message, position AS first_item, lead(position) OVER chat AS next
    FROM (
        SELECT session, position, iif(json_valid(body), body ->> '$.message.id', NULL) AS message
        FROM items NOT INDEXED WHERE parent IS NULL AND body GLOB '{"type":"user",*'
    )
    WINDOW chat AS (PARTITION BY session ORDER BY position)
),
endings AS MATERIALIZED (
    SELECT *, (
        SELECT CASE
            WHEN body NOT GLOB '{"type":"notice",*' OR NOT json_valid(body) THEN NULL
            WHEN body ->> 'level' = 'info' THEN json_object('type', 'interrupted')
            ELSE json_object('type', 'failed', 'error', json_object('code', 'agent_failed', 'message', body ->> 'text'))
        END
        FROM items
        WHERE session = spans.session AND position BETWEEN first_item AND coalesce(next - 1, 1 << 32) AND parent IS NULL
        AND (
            body NOT GLOB '{"type":"notice",*'
            OR body GLOB '*"level":"error"*'
            OR body GLOB '*"text":"Stopped."}'
            OR body GLOB '*"text":"Reins was stopped during this turn.*'
        )
        ORDER BY position DESC LIMIT 1
    ) AS cut_short,
    next IS NULL AND (
        SELECT running AND record ->> '$.session.status' IN ('working', 'needs_you') FROM sessions WHERE id = session
    ) AS running
    FROM spans
)
INSERT INTO turns (session, number, message, first_item, end_item, outcome)
SELECT session, number, message, first_item,
    iif(open, NULL, coalesce(next, (SELECT max(position) + 1 FROM items WHERE session = turn.session))),
    iif(open, NULL, coalesce(cut_short, json_object('type', 'completed')))
FROM (SELECT *, running AND cut_short IS NULL AS open FROM endings) AS turn;

-- What each turn used. Rows outlive their sessions. `name` is the task's at the time, or else the project's path.
CREATE TABLE spending (
    session TEXT NOT NULL,
    turn INTEGER NOT NULL,
    at INTEGER NOT NULL,
    agent TEXT NOT NULL,
    task TEXT,
    name TEXT NOT NULL,
    usage TEXT NOT NULL,
    PRIMARY KEY (session, turn)
) STRICT, WITHOUT ROWID;

CREATE TABLE rewinds (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (session, number)
) STRICT, WITHOUT ROWID;

-- Attached before there is a chat to hold them.
CREATE TABLE staged_images (
    id TEXT PRIMARY KEY,
    added INTEGER NOT NULL,
    media_type TEXT NOT NULL,
    data BLOB NOT NULL
) STRICT;

CREATE INDEX sessions_parent ON sessions (record ->> '$.session.parent');
CREATE INDEX sessions_task ON sessions (record ->> '$.session.task');

-- Sessions that are gone from `sessions`, and whose other rows are still to be deleted.
CREATE TABLE removed_sessions (id TEXT PRIMARY KEY) STRICT;

-- A screen's bytes are its `snapshot`, followed by the parts that have its `version`.
ALTER TABLE screens ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
CREATE TABLE screen_parts (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    version INTEGER NOT NULL,
    number INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (session, version, number)
) STRICT;

-- The search index moves to a file of its own: see search.rs.
DROP TRIGGER item_added;
DROP TRIGGER item_changed;
DROP TRIGGER item_removed;
DROP TABLE unindexed;
DROP TABLE item_words;

-- One row. The index lacks the items whose ids are up to `backlog`, and those in `item_changes`.
CREATE TABLE search_index (stamp INTEGER NOT NULL, backlog INTEGER NOT NULL) STRICT;
INSERT INTO search_index SELECT random(), coalesce(max(id), 0) FROM items;

CREATE TABLE item_changes (number INTEGER PRIMARY KEY, item INTEGER NOT NULL) STRICT;
CREATE TRIGGER item_added AFTER INSERT ON items BEGIN
    INSERT INTO item_changes (item) VALUES (new.id);
END;
CREATE TRIGGER item_changed AFTER UPDATE ON items BEGIN
    INSERT INTO item_changes (item) VALUES (new.id);
END;
CREATE TRIGGER item_removed AFTER DELETE ON items BEGIN
    INSERT INTO item_changes (item) VALUES (old.id);
END;
