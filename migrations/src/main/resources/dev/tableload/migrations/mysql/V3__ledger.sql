-- Times are in UTC. JSON is kept as text, because MySQL's own type would round long numbers and reorder fields.

CREATE TABLE ${loads} (
    id                bigint AUTO_INCREMENT PRIMARY KEY,
    target_table      varchar(200) NOT NULL,
    source            longtext NOT NULL,
    fingerprint       longtext,
    mode              varchar(10) NOT NULL,
    status            varchar(10) NOT NULL,
    rows_read         bigint DEFAULT 0 NOT NULL,
    rows_loaded       bigint DEFAULT 0 NOT NULL,
    rows_skipped      bigint DEFAULT 0 NOT NULL,
    rows_filtered     bigint DEFAULT 0 NOT NULL,
    rows_rejected     bigint DEFAULT 0 NOT NULL,
    rows_updated      bigint DEFAULT 0 NOT NULL,
    rows_unchanged    bigint DEFAULT 0 NOT NULL,
    rows_removed      bigint DEFAULT 0 NOT NULL,
    records_committed bigint DEFAULT 0 NOT NULL,
    started_at        datetime(6) NOT NULL,
    finished_at       datetime(6),
    error             longtext,
    spec              longtext NOT NULL,
    changes           longtext,
    settings_hash     varchar(64) NOT NULL,
    into_empty        boolean NOT NULL,
    replay_of         bigint,
    viewpoint         varchar(64)
) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;
CREATE INDEX ${prefix}_by_table ON ${loads} (target_table, id);

CREATE TABLE ${load_sources} (
    load_id           bigint NOT NULL,
    place             integer NOT NULL,
    source            longtext NOT NULL,
    fingerprint       longtext NOT NULL,
    first_record_hash varchar(64) NOT NULL,
    row_sample        longtext,
    PRIMARY KEY (load_id, place)
) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;

CREATE TABLE ${rejects} (
    id            bigint AUTO_INCREMENT PRIMARY KEY,
    load_id       bigint NOT NULL,
    target_table  varchar(200) NOT NULL,
    source        longtext NOT NULL,
    line          bigint NOT NULL,
    kind          varchar(10) NOT NULL,
    status        varchar(10) DEFAULT 'open' NOT NULL CHECK (status IN ('open', 'replayed', 'dismissed')),
    code          varchar(20) NOT NULL,
    column_name   varchar(250),
    bad_value     longtext,
    reason        varchar(250) NOT NULL,
    message       longtext NOT NULL,
    problems      longtext NOT NULL,
    more_problems integer,
    raw           longtext NOT NULL,
    fields        longtext,
    raw_bytes     longblob,
    carried       longtext,
    edited        longtext,
    replayed_by   bigint,
    retried_by    bigint,
    fixed_by      varchar(200),
    fixed_at      datetime(6),
    dismissed_by  varchar(200),
    dismissed_at  datetime(6),
    note          longtext
) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;
CREATE INDEX ${prefix}_by_reason ON ${rejects} (load_id, status, kind, code, column_name, reason);

-- A row lives only inside the transaction of the load that holds the lock.
CREATE TABLE ${locks} (
    name varchar(64) NOT NULL PRIMARY KEY
) ENGINE=InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin;
