-- Changes whose answer their member may not have seen. `digest` is a hash of who asked for what, and where.
CREATE TABLE receipts (
    digest BLOB PRIMARY KEY,
    request INTEGER NOT NULL,
    at REAL NOT NULL
) WITHOUT ROWID;

-- A public step's receipt comes and goes with its post, and so costs no write of its own.
ALTER TABLE outbox ADD COLUMN digest BLOB;
