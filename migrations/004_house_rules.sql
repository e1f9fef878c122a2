-- A server's packs as they were uploaded. Each lies over those with a lower position.
CREATE TABLE house_rules (
    guild INTEGER NOT NULL,
    key TEXT NOT NULL,  -- the name, without letter case or accents
    name TEXT NOT NULL,
    position INTEGER NOT NULL,
    summary TEXT NOT NULL,
    digest TEXT NOT NULL,  -- of the source
    source BLOB NOT NULL,
    PRIMARY KEY (guild, key)
);
