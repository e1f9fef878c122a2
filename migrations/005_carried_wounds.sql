-- What each fight left a character with. The row of the latest fight counts, so undoing an ending deletes one row.
-- `key` is the folded name, and `body` is JSON.
CREATE TABLE carried (
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    key TEXT NOT NULL,
    encounter INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    name TEXT NOT NULL,
    ended_at REAL NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (guild, owner, key, encounter)
);
