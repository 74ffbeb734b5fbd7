-- Under row-level security, a digest of what decides which rows the loading user sees.
ALTER TABLE ${schema}.loads ADD COLUMN IF NOT EXISTS viewpoint text;

-- Hashes of some of the file's rows that have no key, by which a changed copy of the file is known.
ALTER TABLE ${schema}.load_sources ADD COLUMN IF NOT EXISTS row_sample text;

-- Who made a load. Earlier loads have no user.
ALTER TABLE ${schema}.loads ADD COLUMN loaded_by name;
ALTER TABLE ${schema}.loads ALTER COLUMN loaded_by SET DEFAULT current_user;

-- These take effect once a role is granted the ledger, and never bind its owner. All roles may read the loads that have no
-- user, though not their rejects, so that those files are still known as loaded.
CREATE POLICY own ON ${schema}.loads USING (loaded_by = current_user);
CREATE POLICY earlier ON ${schema}.loads FOR SELECT USING (loaded_by IS NULL);
CREATE POLICY own ON ${schema}.load_sources USING (load_id IN (SELECT id FROM ${schema}.loads WHERE loaded_by = current_user));
CREATE POLICY earlier ON ${schema}.load_sources FOR SELECT USING (load_id IN (SELECT id FROM ${schema}.loads));
CREATE POLICY own ON ${schema}.rejects USING (load_id IN (SELECT id FROM ${schema}.loads WHERE loaded_by = current_user));
