CREATE TABLE projects (
	id TEXT PRIMARY KEY,
	name TEXT NOT NULL,
	path TEXT NOT NULL,
	changed_at INTEGER NOT NULL DEFAULT 0, -- of its newest record, in Unix milliseconds
	changed_head TEXT NOT NULL DEFAULT ''  -- the repository's HEAD at that time, if known
) STRICT, WITHOUT ROWID;

-- body is the record. The other columns derive from it, so that no list has to read it.
CREATE TABLE records (
	id TEXT NOT NULL UNIQUE,
	project_id TEXT NOT NULL REFERENCES projects,
	kind TEXT NOT NULL,
	state TEXT NOT NULL,
	open INTEGER NOT NULL,
	parent_id TEXT,
	ref TEXT,
	updated_at INTEGER NOT NULL,
	summary TEXT NOT NULL,
	search TEXT NOT NULL,
	body TEXT NOT NULL
) STRICT;
CREATE INDEX records_by_id ON records (project_id, kind, id);
CREATE INDEX records_by_state ON records (project_id, kind, state, updated_at, id);
CREATE INDEX records_by_parent ON records (parent_id, open, updated_at, id) WHERE parent_id IS NOT NULL;
CREATE UNIQUE INDEX records_by_ref ON records (project_id, kind, ref) WHERE ref IS NOT NULL;

-- Exact totals, at the same cost for any number of records.
CREATE TABLE counts (
	project_id TEXT NOT NULL,
	kind TEXT NOT NULL,
	state TEXT NOT NULL,
	total INTEGER NOT NULL,
	PRIMARY KEY (project_id, kind, state)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER record_added AFTER INSERT ON records BEGIN
	INSERT INTO counts VALUES (new.project_id, new.kind, new.state, 1) ON CONFLICT DO UPDATE SET total = total + 1;
	UPDATE projects SET changed_at = new.updated_at, changed_head = '' WHERE id = new.project_id AND changed_at < new.updated_at;
END;

CREATE TRIGGER record_changed AFTER UPDATE ON records BEGIN
	UPDATE counts SET total = total - 1 WHERE project_id = old.project_id AND kind = old.kind AND state = old.state;
	INSERT INTO counts VALUES (new.project_id, new.kind, new.state, 1) ON CONFLICT DO UPDATE SET total = total + 1;
	UPDATE projects SET changed_at = new.updated_at, changed_head = '' WHERE id = new.project_id AND changed_at < new.updated_at;
END;

-- Events outlive a removed project. Only redaction rewrites one, and only its changes.
CREATE TABLE events (
	seq INTEGER PRIMARY KEY,
	id TEXT NOT NULL UNIQUE,
	project_id TEXT NOT NULL,
	record_id TEXT NOT NULL,
	at INTEGER NOT NULL,
	actor TEXT NOT NULL,
	via TEXT NOT NULL,
	action TEXT NOT NULL,
	changes TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_project ON events (project_id);
CREATE INDEX events_by_record ON events (record_id);

CREATE TRIGGER event_removed BEFORE DELETE ON events BEGIN
	SELECT RAISE(ABORT, 'the audit log is append-only');
END;

CREATE TRIGGER event_changed BEFORE UPDATE OF seq, id, project_id, record_id, at, actor, via, action ON events BEGIN
	SELECT RAISE(ABORT, 'the audit log is append-only');
END;
