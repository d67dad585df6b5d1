-- A profile in the first storage format, left by a host that was killed at work. Its keys and ports are left out.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO facts VALUES('last_good_settings','{"mode":"accept-edits","chat_mode":"ask","shell":null,"rest_after_seconds":600,"agents":{"claude":{"mode":"auto","command":null,"args":null,"env":{"FOO":"1"},"name":null,"flags":{}},"own":{"mode":null,"command":"own --fast","args":null,"env":{},"name":null,"flags":{}}},"projects":{"/ROOT/outside":{"mode":"ask"}},"actions":{"Fix the checks":{"agent":"claude","prompt":"Run the checks, and fix what fails.","args":null}},"permission":{"deny":["Bash(git push *)"],"ask":["Bash(npm publish *)"],"allow":["Bash(cargo test *)"]}}');
INSERT INTO facts VALUES('onboarded','true');
INSERT INTO facts VALUES('last_good_rules /ROOT/project/.reins/rules.toml','{"mode":"ask","chat_mode":null,"shell":null,"agents":{},"projects":{},"actions":{},"permission":{"deny":[],"ask":[],"allow":["Bash(make *)"]}}');
CREATE TABLE projects (path TEXT PRIMARY KEY) STRICT;
INSERT INTO projects VALUES('/ROOT/project');
CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects (path),
    worktree TEXT NOT NULL UNIQUE,
    task TEXT NOT NULL
) STRICT;
INSERT INTO tasks VALUES('cc453e6f89b7','/ROOT/project','/ROOT/reins/worktrees/project/heron','{"id":"cc453e6f89b7","project":"/ROOT/project","name":"heron","branch":"heron","base":"main","start":"f753a15bdf9005f171ac048700c1cad6132b0c87","repository":"/ROOT/project","worktree":"/ROOT/reins/worktrees/project/heron","folder":"/ROOT/reins/worktrees/project/heron","mode":"ask","state":"ready","setup":null,"created":1798873125284,"removed":null}');
INSERT INTO tasks VALUES('34e50f723b4a','/ROOT/project','/ROOT/reins/worktrees/project/egret','{"id":"34e50f723b4a","project":"/ROOT/project","name":"egret","branch":"egret","base":"main","start":"f753a15bdf9005f171ac048700c1cad6132b0c87","repository":"/ROOT/project","worktree":"/ROOT/reins/worktrees/project/egret","folder":"/ROOT/reins/worktrees/project/egret","mode":null,"state":"removed","setup":null,"created":1798873125314,"removed":1798873125316}');
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects (path),
    running INTEGER NOT NULL,
    record TEXT NOT NULL
) STRICT;
INSERT INTO sessions VALUES('3c7075621c0c','/ROOT/project',1,'{"session":{"id":"3c7075621c0c","project":"/ROOT/project","task":null,"folder":"/ROOT/project","parent":null,"agent":"claude","surface":"chat","title":"Count the herons, claude","status":"needs_you","unread":true,"error":null,"running":true,"mode":{"chosen":"ask","source":"session","reported":"ask","planning":false,"enforced":true,"note":null,"offered":["ask","accept-edits","auto","bypass"],"gate":{"type":"on"},"timed":null},"conversation":"6b3ab072-423c-4de2-852f-ef75db8890e5","created":1798873125360,"updated":1798873125795},"launch":{"agent":"claude","surface":"chat","mode":"ask","folder":"/ROOT/project","args":null,"own_args":null,"shell":null,"prompt":null,"conversation":null,"custom_options":null},"note":null,"grants":[{"type":"command","command":"sh -c ''echo made > made''","folder":"/ROOT/project"}],"gate_waived":false,"supervisor":2147483647}');
INSERT INTO sessions VALUES('1b73c5b862b9','/ROOT/project',1,'{"session":{"id":"1b73c5b862b9","project":"/ROOT/project","task":"cc453e6f89b7","folder":"/ROOT/reins/worktrees/project/heron","parent":null,"agent":"codex","surface":"chat","title":"Count the herons, codex","status":"needs_you","unread":true,"error":null,"running":true,"mode":{"chosen":"ask","source":"session","reported":"ask","planning":false,"enforced":true,"note":null,"offered":["ask","auto","bypass"],"gate":{"type":"on"},"timed":null},"conversation":"01a2d531-9470-7463-b86d-7ca4555a3429","created":1798873125811,"updated":1798873126320},"launch":{"agent":"codex","surface":"chat","mode":"ask","folder":"/ROOT/reins/worktrees/project/heron","args":null,"own_args":null,"shell":null,"prompt":null,"conversation":null,"custom_options":null},"note":null,"grants":[{"type":"command","command":"sh -c ''echo made > made''","folder":"/ROOT/reins/worktrees/project/heron"}],"gate_waived":false,"supervisor":2147483647}');
INSERT INTO sessions VALUES('c4e174a39aca','/ROOT/project',0,'{"session":{"id":"c4e174a39aca","project":"/ROOT/project","task":null,"folder":"/ROOT/project","parent":null,"agent":"shell","surface":"terminal","title":"","status":"done","unread":false,"error":null,"running":false,"mode":null,"conversation":null,"created":1798873126325,"updated":1798873126356},"launch":{"agent":"shell","surface":"terminal","mode":null,"folder":"/ROOT/project","args":null,"own_args":null,"shell":null,"prompt":null,"conversation":null,"custom_options":null},"note":null,"grants":[],"gate_waived":false,"supervisor":null}');
CREATE TABLE chats (
    session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    state TEXT NOT NULL
) STRICT;
INSERT INTO chats VALUES('3c7075621c0c','{"queue":[{"id":"f390bd2fdd1b","text":"Queued","images":[],"unattended":false,"verbatim":false}],"paused":false,"choice":{"model":null,"effort":null},"model":"opus","models":[{"id":"default","name":"Default (recommended)","description":"A description","efforts":["low","medium","high","xhigh","max"]}],"commands":[{"name":"compact","description":"A description","hint":"<hint>"}],"usage":{"input_tokens":300,"output_tokens":60,"cost_usd":0.0024,"context_tokens":101,"context_window":1000000}}');
INSERT INTO chats VALUES('1b73c5b862b9','{"queue":[{"id":"8f84d7e69331","text":"Queued","images":[],"unattended":false,"verbatim":false}],"paused":false,"choice":{"model":null,"effort":null},"model":"gpt-6.3-astra","models":[{"id":"gpt-6.3-astra","name":"GPT-6.3-Astra","description":"A description","efforts":["low","medium","high","xhigh","max","ultra","persistent"]}],"commands":[{"name":"compact","description":"A description","hint":null}],"usage":{"input_tokens":300,"output_tokens":60,"cost_usd":null,"context_tokens":120,"context_window":258400}}');
CREATE TABLE drafts (
    session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;
INSERT INTO drafts VALUES('3c7075621c0c','Not sent yet');
INSERT INTO drafts VALUES('1b73c5b862b9','Not sent yet');
CREATE TABLE screens (
    session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    size TEXT NOT NULL,
    code INTEGER,
    snapshot BLOB NOT NULL
, version INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO screens VALUES('c4e174a39aca','{"cols":100,"rows":30}',0,X'24206563686f206b6570742d242828362a3729293b20657869740d0a6b6570742d34320d0a657869741b5b343b3148',0);
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    parent INTEGER,
    open INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (session, position)
) STRICT;
INSERT INTO items VALUES(1,'3c7075621c0c',0,NULL,0,'{"type":"user","message":{"id":"1c0e97a986a2","text":"Count the herons, claude","images":["0551d90bc3b8"],"unattended":false,"verbatim":false}}');
INSERT INTO items VALUES(2,'3c7075621c0c',1,NULL,0,'{"type":"tool","action":{"type":"command","command":"sh -c ''echo made > made''","cwd":null,"description":null},"status":"done","output":"(Bash completed with no output)"}');
INSERT INTO items VALUES(3,'3c7075621c0c',2,NULL,0,'{"type":"request","request":{"type":"approval","action":{"type":"command","command":"sh -c ''echo made > made''","cwd":null,"description":null},"reason":"This command requires approval","session_scope":"this exact command in this folder","rules":["Bash(sh -c ''echo made > made'')","Edit(./made)"]},"outcome":{"type":"answered","answer":{"type":"allow_session"}}}');
INSERT INTO items VALUES(4,'3c7075621c0c',3,NULL,0,'{"type":"tool","action":{"type":"command","command":"git push","cwd":null,"description":null},"status":"denied","output":""}');
INSERT INTO items VALUES(5,'3c7075621c0c',4,NULL,0,'{"type":"text","text":"Größe: **three** herons."}');
INSERT INTO items VALUES(6,'3c7075621c0c',5,NULL,0,'{"type":"user","message":{"id":"d87310620941","text":"Once more","images":[],"unattended":false,"verbatim":false}}');
INSERT INTO items VALUES(7,'3c7075621c0c',6,NULL,1,'{"type":"tool","action":{"type":"command","command":"sh -c ''echo made > other''","cwd":null,"description":null},"status":"running","output":""}');
INSERT INTO items VALUES(8,'3c7075621c0c',7,NULL,1,'{"type":"request","request":{"type":"approval","action":{"type":"command","command":"sh -c ''echo made > other''","cwd":null,"description":null},"reason":"This command requires approval","session_scope":"this exact command in this folder","rules":["Bash(sh -c ''echo made > other'')","Edit(./other)"]},"outcome":null}');
INSERT INTO items VALUES(9,'1b73c5b862b9',0,NULL,0,'{"type":"user","message":{"id":"5e7e82c9b94e","text":"Count the herons, codex","images":[],"unattended":false,"verbatim":false}}');
INSERT INTO items VALUES(10,'1b73c5b862b9',1,NULL,0,'{"type":"tool","action":{"type":"command","command":"sh -c ''echo made > made''","cwd":"/ROOT/reins/worktrees/project/heron","description":null},"status":"done","output":""}');
INSERT INTO items VALUES(11,'1b73c5b862b9',2,NULL,0,'{"type":"request","request":{"type":"approval","action":{"type":"command","command":"sh -c ''echo made > made''","cwd":"/ROOT/reins/worktrees/project/heron","description":null},"reason":"This has to run outside the sandbox.","session_scope":"this exact command in this folder","rules":["Bash(sh -c ''echo made > made'')","Edit(./made)"]},"outcome":{"type":"answered","answer":{"type":"allow_session"}}}');
INSERT INTO items VALUES(12,'1b73c5b862b9',3,NULL,0,'{"type":"tool","action":{"type":"command","command":"git push","cwd":"/ROOT/reins/worktrees/project/heron","description":null},"status":"denied","output":""}');
INSERT INTO items VALUES(13,'1b73c5b862b9',4,NULL,0,'{"type":"notice","level":"warning","text":"A hook said: Denied by Reins. The user''s deny rule Bash(git push *) matches. Do not try another way to do the same."}');
INSERT INTO items VALUES(14,'1b73c5b862b9',5,NULL,0,'{"type":"text","text":"Größe: **three** herons."}');
INSERT INTO items VALUES(15,'1b73c5b862b9',6,NULL,0,'{"type":"user","message":{"id":"e23280a0f793","text":"Once more","images":[],"unattended":false,"verbatim":false}}');
INSERT INTO items VALUES(16,'1b73c5b862b9',7,NULL,1,'{"type":"tool","action":{"type":"command","command":"sh -c ''echo made > other''","cwd":"/ROOT/reins/worktrees/project/heron","description":null},"status":"running","output":""}');
INSERT INTO items VALUES(17,'1b73c5b862b9',8,NULL,1,'{"type":"request","request":{"type":"approval","action":{"type":"command","command":"sh -c ''echo made > other''","cwd":"/ROOT/reins/worktrees/project/heron","description":null},"reason":"This has to run outside the sandbox.","session_scope":"this exact command in this folder","rules":["Bash(sh -c ''echo made > other'')","Edit(./other)"]},"outcome":null}');
CREATE TABLE images (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    id TEXT NOT NULL,
    media_type TEXT NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (session, id)
) STRICT;
INSERT INTO images VALUES('3c7075621c0c','0551d90bc3b8','image/gif',X'474946383961010001000000002c00000000010001000002024401003b');
INSERT INTO images VALUES('1b73c5b862b9','59aae338a982','image/gif',X'474946383961010001000000002c00000000010001000002024401003b');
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
    rule TEXT, project TEXT NOT NULL DEFAULT '', explanation TEXT, note TEXT
) STRICT;
INSERT INTO decisions VALUES(1,1798873125652,'3c7075621c0c','claude','/ROOT/project','Bash','sh -c ''echo made > made''','"ask"','"allowed"','"person"','','Bash(sh -c ''echo made > made'')','/ROOT/project',NULL,NULL);
INSERT INTO decisions VALUES(2,1798873125716,'3c7075621c0c','claude','/ROOT/project','Bash','git push','"ask"','"denied"','"rule"','Bash(git push *)',NULL,'/ROOT/project','The user''s deny rule Bash(git push *) matches.',NULL);
INSERT INTO decisions VALUES(3,1798873125787,'3c7075621c0c','claude','/ROOT/project','Bash','sh -c ''echo made > other''','"ask"','"waiting"','"person"','',NULL,'/ROOT/project',NULL,NULL);
INSERT INTO decisions VALUES(4,1798873126119,'1b73c5b862b9','codex','/ROOT/reins/worktrees/project/heron','Bash','sh -c ''echo made > made''','"ask"','"allowed"','"person"','','Bash(sh -c ''echo made > made'')','/ROOT/project',NULL,NULL);
INSERT INTO decisions VALUES(5,1798873126198,'1b73c5b862b9','codex','/ROOT/reins/worktrees/project/heron','Bash','git push','"ask"','"denied"','"rule"','Bash(git push *)',NULL,'/ROOT/project','The user''s deny rule Bash(git push *) matches.',NULL);
INSERT INTO decisions VALUES(6,1798873126304,'1b73c5b862b9','codex','/ROOT/reins/worktrees/project/heron','Bash','sh -c ''echo made > other''','"ask"','"waiting"','"person"','',NULL,'/ROOT/project',NULL,NULL);
CREATE TABLE trusted (
    project TEXT NOT NULL,
    content TEXT NOT NULL,
    own INTEGER NOT NULL,
    PRIMARY KEY (project, content)
) STRICT;
INSERT INTO trusted VALUES('/ROOT/project','c12c0c43a498ea1c623f2f47fc5793f37be77429e5678320f3ce796fcbebc1ec',1);
CREATE TABLE devices (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    access TEXT NOT NULL,
    last_seen INTEGER NOT NULL,
    token_hash BLOB NOT NULL UNIQUE,
    push TEXT
) STRICT;
INSERT INTO devices VALUES('aa4c8878f931','Phone','"approve"',1798873126415,X'0f35d0ae14518b96bd6d3fec3ca15801fd58c9e048b1ccdea11a71378f2acdc9',NULL);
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
INSERT INTO turns VALUES('1b73c5b862b9',1,'5e7e82c9b94e',0,6,NULL,NULL,'{"type":"completed"}',NULL,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO turns VALUES('1b73c5b862b9',2,'e23280a0f793',6,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO turns VALUES('3c7075621c0c',1,'1c0e97a986a2',0,5,NULL,NULL,'{"type":"completed"}',NULL,NULL,NULL,NULL,NULL,NULL,0);
INSERT INTO turns VALUES('3c7075621c0c',2,'d87310620941',5,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0);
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
CREATE TABLE staged_images (
    id TEXT PRIMARY KEY,
    added INTEGER NOT NULL,
    media_type TEXT NOT NULL,
    data BLOB NOT NULL
) STRICT;
CREATE TABLE removed_sessions (id TEXT PRIMARY KEY) STRICT;
CREATE TABLE screen_parts (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    version INTEGER NOT NULL,
    number INTEGER NOT NULL,
    bytes BLOB NOT NULL,
    PRIMARY KEY (session, version, number)
) STRICT;
CREATE TABLE search_index (stamp INTEGER NOT NULL, backlog INTEGER NOT NULL) STRICT;
INSERT INTO search_index VALUES(3012249037581601446,17);
CREATE TABLE item_changes (number INTEGER PRIMARY KEY, item INTEGER NOT NULL) STRICT;
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('decisions',6);
CREATE INDEX sessions_running ON sessions (id) WHERE running;
CREATE INDEX items_open ON items (session, position) WHERE open;
CREATE INDEX decisions_waiting ON decisions (session) WHERE outcome = '"waiting"';
CREATE INDEX decisions_rule ON decisions (rule) WHERE rule IS NOT NULL;
CREATE INDEX sessions_parent ON sessions (record ->> '$.session.parent');
CREATE INDEX sessions_task ON sessions (record ->> '$.session.task');
CREATE TRIGGER item_added AFTER INSERT ON items BEGIN
    INSERT INTO item_changes (item) VALUES (new.id);
END;
CREATE TRIGGER item_changed AFTER UPDATE ON items BEGIN
    INSERT INTO item_changes (item) VALUES (new.id);
END;
CREATE TRIGGER item_removed AFTER DELETE ON items BEGIN
    INSERT INTO item_changes (item) VALUES (old.id);
END;
COMMIT;
PRAGMA user_version = 2;
