-- Small square PNGs. `key` is "character:" or "creature:", and then the key of that row, which a rename keeps.
CREATE TABLE portraits (
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    key TEXT NOT NULL,
    png BLOB NOT NULL,
    PRIMARY KEY (guild, owner, key)
);
