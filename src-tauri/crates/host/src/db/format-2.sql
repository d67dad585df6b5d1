ALTER TABLE decisions ADD COLUMN project TEXT NOT NULL DEFAULT '';
ALTER TABLE decisions ADD COLUMN explanation TEXT;
ALTER TABLE decisions ADD COLUMN note TEXT;
UPDATE decisions SET project = coalesce((SELECT project FROM sessions WHERE sessions.id = decisions.session), folder);
