-- Text that is compared has the "C" collation, so that lists are in the order of
-- their bytes, as on SQLite, whatever the database's locale.

-- Every transaction reads the one row of this table, and every writer locks it.
CREATE TABLE assync.ledger (format integer NOT NULL);

CREATE TABLE assync.projects (
	id text COLLATE "C" PRIMARY KEY,
	body text NOT NULL,                  -- all but its folder
	changed_at bigint NOT NULL DEFAULT 0 -- of its newest record, in Unix milliseconds
);

-- Where each machine keeps a project. head was its HEAD when changed_at was head_at.
CREATE TABLE assync.folders (
	machine text COLLATE "C" NOT NULL,
	project_id text COLLATE "C" NOT NULL REFERENCES assync.projects ON DELETE CASCADE,
	path text NOT NULL,
	head text NOT NULL DEFAULT '',
	head_at bigint NOT NULL DEFAULT 0,
	PRIMARY KEY (machine, project_id)
);

CREATE TABLE assync.settings (
	machine text COLLATE "C" NOT NULL,
	project_id text COLLATE "C" NOT NULL REFERENCES assync.projects ON DELETE CASCADE,
	key text COLLATE "C" NOT NULL,
	value text NOT NULL,
	PRIMARY KEY (machine, project_id, key)
);

-- body is the record. The other columns derive from it, so that no list has to read it.
CREATE TABLE assync.records (
	id text COLLATE "C" PRIMARY KEY,
	project_id text COLLATE "C" NOT NULL REFERENCES assync.projects,
	kind text COLLATE "C" NOT NULL,
	class text COLLATE "C" NOT NULL,
	ref_key text COLLATE "C",
	facets jsonb NOT NULL,
	summary text NOT NULL,
	body text NOT NULL
);
-- A hash index takes a key of any length.
CREATE INDEX records_by_ref ON assync.records USING hash (ref_key);

-- Every list is a range of this table. It holds the members of each record's facets column.
CREATE TABLE assync.facets (
	project_id text COLLATE "C" NOT NULL,
	facet text COLLATE "C" NOT NULL,
	class text COLLATE "C" NOT NULL,
	key bigint NOT NULL,
	id text COLLATE "C" NOT NULL,
	PRIMARY KEY (project_id, facet, class, key, id)
);

-- Exact totals, at the same cost for any number of records.
CREATE TABLE assync.counts (
	project_id text COLLATE "C" NOT NULL,
	facet text COLLATE "C" NOT NULL,
	class text COLLATE "C" NOT NULL,
	total bigint NOT NULL,
	PRIMARY KEY (project_id, facet, class)
);

-- The terms come ready cut. terms finds a record; title and other, which hold
-- each term as often as it occurs, rank it.
CREATE TABLE assync.search (
	id text COLLATE "C" PRIMARY KEY,
	number bigint GENERATED ALWAYS AS IDENTITY, -- its place in the order of arrival
	project_id text COLLATE "C" NOT NULL,
	class text COLLATE "C" NOT NULL,
	facets jsonb NOT NULL,
	terms tsvector NOT NULL,
	title text COLLATE "C" NOT NULL,
	other text COLLATE "C" NOT NULL
);
-- With fastupdate, each word looked up would first be sought in a list of recent writes.
CREATE INDEX search_by_term ON assync.search USING gin (terms) WITH (fastupdate = off);

-- Events outlive a removed project. Only redaction rewrites one, and only its changes.
CREATE TABLE assync.events (
	seq bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
	id text COLLATE "C" NOT NULL UNIQUE,
	project_id text COLLATE "C" NOT NULL,
	record_id text COLLATE "C" NOT NULL,
	at bigint NOT NULL,
	actor text NOT NULL,
	via text NOT NULL,
	action text NOT NULL,
	changes text NOT NULL
);
CREATE INDEX events_by_project ON assync.events (project_id, at, seq);
CREATE INDEX events_by_record ON assync.events (record_id, at, seq);
CREATE INDEX redactions ON assync.events (seq) WHERE action = 'redact';

CREATE FUNCTION assync.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	RAISE 'the audit log is append-only';
END $$;

CREATE TRIGGER append_only
	BEFORE DELETE OR TRUNCATE OR UPDATE OF seq, id, project_id, record_id, at, actor, via, action ON assync.events
	EXECUTE FUNCTION assync.refuse_change();

-- The planner's statistics hold sample values, which would outlast a redaction.
ALTER TABLE assync.records ALTER ref_key SET STATISTICS 0, ALTER facets SET STATISTICS 0,
	ALTER summary SET STATISTICS 0, ALTER body SET STATISTICS 0;
ALTER TABLE assync.facets ALTER facet SET STATISTICS 0;
ALTER TABLE assync.counts ALTER facet SET STATISTICS 0;
ALTER TABLE assync.search ALTER facets SET STATISTICS 0, ALTER terms SET STATISTICS 0,
	ALTER title SET STATISTICS 0, ALTER other SET STATISTICS 0;
ALTER TABLE assync.events ALTER changes SET STATISTICS 0;
