CREATE TABLE servers (
    guild INTEGER PRIMARY KEY,
    gm_role INTEGER,
    settings TEXT NOT NULL
);

-- Encounters and creatures that a GM has saved. `key` is the name, folded.
CREATE TABLE saved (
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('encounter', 'creature')),
    key TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (guild, owner, kind, key)
);
