-- The last few changes that GMs made to a character of `owner` outside a fight, in words.
CREATE TABLE character_changes (
    id INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    key TEXT NOT NULL,
    gm INTEGER NOT NULL,
    at REAL NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX changes_by_character ON character_changes (guild, owner, key);
