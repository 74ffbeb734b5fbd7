CREATE TABLE ${schema}.loads (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    target_table      text NOT NULL,
    source            text NOT NULL,
    fingerprint       text,
    mode              text NOT NULL,
    status            text NOT NULL,
    rows_read         bigint NOT NULL DEFAULT 0,
    rows_loaded       bigint NOT NULL DEFAULT 0,
    rows_skipped      bigint NOT NULL DEFAULT 0,
    rows_filtered     bigint NOT NULL DEFAULT 0,
    rows_rejected     bigint NOT NULL DEFAULT 0,
    rows_updated      bigint NOT NULL DEFAULT 0,
    rows_unchanged    bigint NOT NULL DEFAULT 0,
    records_committed bigint NOT NULL DEFAULT 0,
    started_at        timestamp with time zone NOT NULL,
    finished_at       timestamp with time zone,
    error             text,
    spec              jsonb NOT NULL,
    changes           jsonb,
    settings_hash     text NOT NULL,
    into_empty        boolean NOT NULL,
    replay_of         bigint
);
CREATE INDEX loads_by_table ON ${schema}.loads (target_table, id);

CREATE TABLE ${schema}.load_sources (
    load_id           bigint NOT NULL,
    place             integer NOT NULL,
    source            text NOT NULL,
    fingerprint       text NOT NULL,
    first_record_hash text NOT NULL,
    PRIMARY KEY (load_id, place)
);

-- No foreign key to loads: checking it would take longer than writing the rejects.
CREATE TABLE ${schema}.rejects (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    load_id      bigint NOT NULL,
    target_table text NOT NULL,
    source       text NOT NULL,
    line         bigint NOT NULL,
    kind         text NOT NULL,
    status       text NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'replayed', 'dismissed')),
    code         text NOT NULL,
    column_name  text,
    bad_value    text,
    reason       text NOT NULL,
    message      text NOT NULL,
    problems     jsonb NOT NULL,
    raw          text NOT NULL,
    fields       jsonb,
    raw_bytes    bytea,
    carried      jsonb,
    replayed_by  bigint
);
CREATE INDEX rejects_by_reason ON ${schema}.rejects (load_id, status, kind, code, column_name, reason);

-- A row lives only inside the transaction of the load that holds the lock.
CREATE TABLE ${schema}.locks (
    name text PRIMARY KEY
);
