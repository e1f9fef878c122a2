-- Sheets that wait for a GM's approval. `told` is the digest of the sheet as a channel was last told of it.
CREATE TABLE unapproved (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    key TEXT NOT NULL,
    told TEXT NOT NULL DEFAULT '',
    UNIQUE (guild, owner, key)
);

-- Turning approval off frees them for good. A server's row is always replaced whole.
CREATE TRIGGER approval_off AFTER INSERT ON servers WHEN json_extract(new.policy, '$.approval') IS NOT TRUE
BEGIN
    DELETE FROM unapproved WHERE guild = new.guild;
END;

-- A character that `owner` has offered to `member`: their own under `key`, or else a ready-made one's `sheet`.
CREATE TABLE offers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    member INTEGER NOT NULL,
    key TEXT,
    sheet TEXT
);
CREATE INDEX offers_by_server ON offers (guild);

-- A name that a character of `owner` gave up by a rename or a gift, with their row of `carried` then, if any.
-- The character is now `holder`'s, under `key`.
CREATE TABLE former_names (
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    name TEXT NOT NULL,
    holder INTEGER NOT NULL,
    key TEXT NOT NULL,
    encounter INTEGER,
    channel INTEGER,
    ended_at REAL,
    body TEXT,
    PRIMARY KEY (guild, owner, name)
);
