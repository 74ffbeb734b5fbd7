-- Under row-level security, a digest of what decides which rows the loading user sees.
ALTER TABLE ${schema}.loads ADD COLUMN IF NOT EXISTS viewpoint longtext;

-- Hashes of some of the file's rows that have no key, by which a changed copy of the file is known.
ALTER TABLE ${schema}.load_sources ADD COLUMN IF NOT EXISTS row_sample longtext;
