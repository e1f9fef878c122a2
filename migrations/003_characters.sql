-- `key` is the character's name, folded, and `sheet` is JSON.
CREATE TABLE characters (
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    key TEXT NOT NULL,
    sheet TEXT NOT NULL,
    PRIMARY KEY (guild, owner, key)
);
