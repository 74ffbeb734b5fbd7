-- Times are ISO text, in UTC.

CREATE TABLE ${loads} (
    id                integer PRIMARY KEY AUTOINCREMENT,
    target_table      text NOT NULL,
    source            text NOT NULL,
    fingerprint       text,
    mode              text NOT NULL,
    status            text NOT NULL,
    rows_read         bigint DEFAULT 0 NOT NULL,
    rows_loaded       bigint DEFAULT 0 NOT NULL,
    rows_skipped      bigint DEFAULT 0 NOT NULL,
    rows_filtered     bigint DEFAULT 0 NOT NULL,
    rows_rejected     bigint DEFAULT 0 NOT NULL,
    rows_updated      bigint DEFAULT 0 NOT NULL,
    rows_unchanged    bigint DEFAULT 0 NOT NULL,
    rows_removed      bigint DEFAULT 0 NOT NULL,
    records_committed bigint DEFAULT 0 NOT NULL,
    started_at        text NOT NULL,
    finished_at       text,
    error             text,
    spec              text NOT NULL,
    changes           text,
    settings_hash     text NOT NULL,
    into_empty        boolean NOT NULL,
    replay_of         bigint,
    viewpoint         text
);
CREATE INDEX ${prefix}_by_table ON ${loads} (target_table, id);

CREATE TABLE ${load_sources} (
    load_id           bigint NOT NULL,
    place             integer NOT NULL,
    source            text NOT NULL,
    fingerprint       text NOT NULL,
    first_record_hash text NOT NULL,
    row_sample        text,
    PRIMARY KEY (load_id, place)
);

CREATE TABLE ${rejects} (
    id            integer PRIMARY KEY AUTOINCREMENT,
    load_id       bigint NOT NULL,
    target_table  text NOT NULL,
    source        text NOT NULL,
    line          bigint NOT NULL,
    kind          text NOT NULL,
    status        text DEFAULT 'open' NOT NULL CHECK (status IN ('open', 'replayed', 'dismissed')),
    code          text NOT NULL,
    column_name   text,
    bad_value     text,
    reason        text NOT NULL,
    message       text NOT NULL,
    problems      text NOT NULL,
    more_problems integer,
    raw           text NOT NULL,
    fields        text,
    raw_bytes     blob,
    carried       text,
    edited        text,
    replayed_by   bigint,
    retried_by    bigint,
    fixed_by      text,
    fixed_at      text,
    dismissed_by  text,
    dismissed_at  text,
    note          text
);
CREATE INDEX ${prefix}_by_reason ON ${rejects} (load_id, status, kind, code, column_name, reason);

-- A row lives only inside the transaction of the load that holds the lock.
CREATE TABLE ${locks} (
    name text NOT NULL PRIMARY KEY
);
