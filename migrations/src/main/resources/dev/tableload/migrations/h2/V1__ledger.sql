-- JSON is kept as text, so that plain SQL can edit it.

CREATE TABLE ${schema}.loads (
    id                bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    target_table      varchar NOT NULL,
    source            varchar NOT NULL,
    fingerprint       varchar,
    mode              varchar NOT NULL,
    status            varchar NOT NULL,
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
    error             varchar,
    spec              varchar NOT NULL,
    changes           varchar,
    settings_hash     varchar NOT NULL,
    into_empty        boolean NOT NULL,
    replay_of         bigint
);
CREATE INDEX ${schema}.loads_by_table ON ${schema}.loads (target_table, id);

CREATE TABLE ${schema}.load_sources (
    load_id           bigint NOT NULL,
    place             integer NOT NULL,
    source            varchar NOT NULL,
    fingerprint       varchar NOT NULL,
    first_record_hash varchar NOT NULL,
    PRIMARY KEY (load_id, place)
);

-- No foreign key to loads: checking it would take longer than writing the rejects.
CREATE TABLE ${schema}.rejects (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    load_id      bigint NOT NULL,
    target_table varchar NOT NULL,
    source       varchar NOT NULL,
    line         bigint NOT NULL,
    kind         varchar NOT NULL,
    status       varchar NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'replayed', 'dismissed')),
    code         varchar NOT NULL,
    column_name  varchar,
    bad_value    varchar,
    reason       varchar NOT NULL,
    message      varchar NOT NULL,
    problems     varchar NOT NULL,
    raw          varchar NOT NULL,
    fields       varchar,
    raw_bytes    varbinary,
    carried      varchar,
    replayed_by  bigint
);
CREATE INDEX ${schema}.rejects_by_reason ON ${schema}.rejects (load_id, status, kind, code, column_name, reason);

-- A row lives only inside the transaction of the load that holds the lock.
CREATE TABLE ${schema}.locks (
    name varchar PRIMARY KEY
);
