-- The records are indexed anew. Terms and facets are derived in Go, which moves
-- each row of records_format1 over and then drops that table.
DROP TRIGGER record_added;
DROP TRIGGER record_changed;
DROP TABLE counts;
DROP INDEX records_by_id;
DROP INDEX records_by_state;
DROP INDEX records_by_parent;
DROP INDEX records_by_ref;
ALTER TABLE records RENAME TO records_format1;

-- body is the record. The other columns derive from it, so that no list has to read it.
CREATE TABLE records (
	number INTEGER PRIMARY KEY, -- its row in search
	id TEXT NOT NULL UNIQUE,
	project_id TEXT NOT NULL REFERENCES projects,
	kind TEXT NOT NULL,
	class TEXT NOT NULL,
	ref_key TEXT,
	facets TEXT NOT NULL,
	summary TEXT NOT NULL,
	body TEXT NOT NULL
) STRICT;
CREATE INDEX records_by_id ON records (project_id, kind, id);
CREATE INDEX records_by_ref ON records (ref_key) WHERE ref_key IS NOT NULL;

-- Every list is a range of this table. It holds the members of each record's facets column.
CREATE TABLE facets (
	project_id TEXT NOT NULL,
	facet TEXT NOT NULL,
	class TEXT NOT NULL,
	key INTEGER NOT NULL,
	id TEXT NOT NULL,
	PRIMARY KEY (project_id, facet, class, key, id)
) STRICT, WITHOUT ROWID;

-- Exact totals, at the same cost for any number of records.
CREATE TABLE counts (
	project_id TEXT NOT NULL,
	facet TEXT NOT NULL,
	class TEXT NOT NULL,
	total INTEGER NOT NULL,
	PRIMARY KEY (project_id, facet, class)
) STRICT, WITHOUT ROWID;

-- The terms come ready cut. The tokenizer only splits them at spaces. A tag stands
-- for a class or a facet, and starts with an underscore, which no term does.
CREATE VIRTUAL TABLE search USING fts5(
	title, other, tags, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '_'"
);

-- The terms that a typo could be meant for. A question tries hundreds of guesses,
-- and FTS5 would search each of its segments for each.
-- A term stays here after its last use, until a redaction scrubs the file.
CREATE TABLE spellings (term TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- What this machine remembers about a project.
CREATE TABLE settings (
	project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
	key TEXT NOT NULL,
	value TEXT NOT NULL,
	PRIMARY KEY (project_id, key)
) STRICT, WITHOUT ROWID;

-- Events from other copies arrive out of order.
DROP INDEX events_by_project;
DROP INDEX events_by_record;
CREATE INDEX events_by_project ON events (project_id, at);
CREATE INDEX events_by_record ON events (record_id, at);

-- What a project's repository is known by, in any clone.
ALTER TABLE projects ADD COLUMN remote TEXT NOT NULL DEFAULT '';
ALTER TABLE projects ADD COLUMN root_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE projects ADD COLUMN subfolder TEXT NOT NULL DEFAULT '';

-- Exports held no history until now, so these changes were never meant to be shared.
UPDATE events SET changes = (SELECT json_group_array(json_insert(value, '$.revision', 'unshared')) FROM json_each(changes))
WHERE json_type(changes) = 'array';
