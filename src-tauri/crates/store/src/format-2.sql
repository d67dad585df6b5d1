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
    PRIMARY KEY (session, number)
) STRICT, WITHOUT ROWID;
