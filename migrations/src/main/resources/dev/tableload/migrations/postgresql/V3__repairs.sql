-- 1 if the record has more problems than its first, else NULL.
ALTER TABLE ${schema}.rejects ADD COLUMN more_problems integer;

-- The headers of the fields that were edited since the record was last tried, as a JSON array.
ALTER TABLE ${schema}.rejects ADD COLUMN edited text;

-- The replay that gave the record its present problems.
ALTER TABLE ${schema}.rejects ADD COLUMN retried_by bigint;

ALTER TABLE ${schema}.rejects ADD COLUMN fixed_by text;
ALTER TABLE ${schema}.rejects ADD COLUMN fixed_at timestamp with time zone;
ALTER TABLE ${schema}.rejects ADD COLUMN dismissed_by text;
ALTER TABLE ${schema}.rejects ADD COLUMN dismissed_at timestamp with time zone;
ALTER TABLE ${schema}.rejects ADD COLUMN note text;

UPDATE ${schema}.rejects SET more_problems = 1 WHERE jsonb_array_length(problems) > 1;

-- A summary counts from rejects_by_reason, and reads only these few rows.
CREATE INDEX rejects_to_read ON ${schema}.rejects (id) WHERE more_problems IS NOT NULL OR edited IS NOT NULL;

-- The rows that a sync deleted or retired.
ALTER TABLE ${schema}.loads ADD COLUMN rows_removed bigint NOT NULL DEFAULT 0;
