-- 1 if the record has more problems than its first, else NULL.
ALTER TABLE ${schema}.rejects ADD COLUMN IF NOT EXISTS more_problems integer;

-- The headers of the fields that were edited since the record was last tried, as a JSON array.
ALTER TABLE ${schema}.rejects ADD COLUMN IF NOT EXISTS edited varchar;

-- The replay that gave the record its present problems.
ALTER TABLE ${schema}.rejects ADD COLUMN IF NOT EXISTS retried_by bigint;

ALTER TABLE ${schema}.rejects ADD COLUMN IF NOT EXISTS fixed_by varchar;
ALTER TABLE ${schema}.rejects ADD COLUMN IF NOT EXISTS fixed_at timestamp with time zone;
ALTER TABLE ${schema}.rejects ADD COLUMN IF NOT EXISTS dismissed_by varchar;
ALTER TABLE ${schema}.rejects ADD COLUMN IF NOT EXISTS dismissed_at timestamp with time zone;
ALTER TABLE ${schema}.rejects ADD COLUMN IF NOT EXISTS note varchar;

UPDATE ${schema}.rejects SET more_problems = 1 WHERE problems LIKE '%},{"code":%';

-- The rows that a sync deleted or retired.
ALTER TABLE ${schema}.loads ADD COLUMN IF NOT EXISTS rows_removed bigint NOT NULL DEFAULT 0;
