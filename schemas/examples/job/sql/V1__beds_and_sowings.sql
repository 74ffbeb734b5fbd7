CREATE TABLE beds (bed varchar(4) PRIMARY KEY, sunny boolean NOT NULL);
CREATE TABLE sowings (
    id    integer PRIMARY KEY,
    bed   varchar(4) NOT NULL REFERENCES beds (bed),
    crop  varchar(30) NOT NULL,
    trays integer NOT NULL
);
