-- Times are in UTC.

CREATE TABLE ${schema}.loads (
    id                bigint AUTO_INCREMENT PRIMARY KEY,
    target_table      varchar(200) NOT NULL,
    source            longtext NOT NULL,
    fingerprint       longtext,
    mode              varchar(10) NOT NULL,
    status            varchar(10) NOT NULL,
    rows_read         bigint NOT NULL DEFAULT 0,
    rows_loaded       bigint NOT NULL DEFAULT 0,
    rows_skipped      bigint NOT NULL DEFAULT 0,
    rows_filtered     bigint NOT NULL DEFAULT 0,
    rows_rejected     bigint NOT NULL DEFAULT 0,
    rows_updated      bigint NOT NULL DEFAULT 0,
    rows_unchanged    bigint NOT NULL DEFAULT 0,
    records_committed bigint NOT NULL DEFAULT 0,
    started_at        datetime(6) NOT NULL,
    finished_at       datetime(6),
    error             longtext,
    spec              json NOT NULL,
    changes           json,
    settings_hash     varchar(64) NOT NULL,
    into_empty        boolean NOT NULL,
    replay_of         bigint
) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;
CREATE INDEX loads_by_table ON ${schema}.loads (target_table, id);

CREATE TABLE ${schema}.load_sources (
    load_id           bigint NOT NULL,
    place             integer NOT NULL,
    source            longtext NOT NULL,
    fingerprint       longtext NOT NULL,
    first_record_hash varchar(64) NOT NULL,
    PRIMARY KEY (load_id, place)
) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;

-- No foreign key to loads: checking it would take longer than writing the rejects.
CREATE TABLE ${schema}.rejects (
    id           bigint AUTO_INCREMENT PRIMARY KEY,
    load_id      bigint NOT NULL,
    target_table varchar(200) NOT NULL,
    source       longtext NOT NULL,
    line         bigint NOT NULL,
    kind         varchar(10) NOT NULL,
    status       varchar(10) NOT NULL DEFAULT 'open' CHECK (status IN ('open', 'replayed', 'dismissed')),
    code         varchar(20) NOT NULL,
    column_name  varchar(250),
    bad_value    longtext,
    reason       varchar(250) NOT NULL,
    message      longtext NOT NULL,
    problems     json NOT NULL,
    raw          longtext NOT NULL,
    fields       json,
    raw_bytes    longblob,
    carried      json,
    replayed_by  bigint
) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;
CREATE INDEX rejects_by_reason ON ${schema}.rejects (load_id, status, kind, code, column_name, reason);

-- A row lives only inside the transaction of the load that holds the lock.
CREATE TABLE ${schema}.locks (
    name varchar(64) PRIMARY KEY
) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin;
