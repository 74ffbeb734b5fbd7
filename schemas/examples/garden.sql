-- garden.db is made from this: sqlite3 garden.db < garden.sql
PRAGMA page_size = 512;
CREATE TABLE Bed (id integer PRIMARY KEY, name text NOT NULL UNIQUE);
CREATE TABLE Sowing (id integer PRIMARY KEY, bed integer NOT NULL REFERENCES Bed, trays integer DEFAULT 1, sown date);
CREATE VIEW busy AS SELECT DISTINCT bed FROM Sowing;
INSERT INTO Bed VALUES (1, 'north'), (2, 'south');
INSERT INTO Sowing VALUES (1, 1, 4, '2026-03-02'), (2, 2, 'a few', '2026-03-09'), (3, 3, 2, '2026-03-16');
