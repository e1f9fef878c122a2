-- The pictures of maps, each a WebP, once by its content.
CREATE TABLE art (
    digest TEXT PRIMARY KEY,
    image BLOB NOT NULL
);

-- What keeps a picture: an encounter that `owner` brought it to, or the key of one that they have saved.
CREATE TABLE art_uses (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL,
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    encounter INTEGER REFERENCES encounters ON DELETE CASCADE,
    saved TEXT,
    UNIQUE (encounter, digest)
);
CREATE INDEX art_uses_by_digest ON art_uses (digest);
CREATE INDEX art_uses_by_owner ON art_uses (guild, owner);

CREATE TRIGGER art_unused AFTER DELETE ON art_uses BEGIN
    DELETE FROM art WHERE digest = old.digest AND NOT EXISTS (SELECT 1 FROM art_uses WHERE digest = old.digest);
END;

CREATE TRIGGER art_saved AFTER INSERT ON saved WHEN json_valid(new.body) BEGIN
    INSERT INTO art_uses (digest, guild, owner, saved)
    SELECT digest, new.guild, new.owner, new.key FROM art WHERE digest = json_extract(new.body, '$.art.digest');
END;

CREATE TRIGGER art_forgotten AFTER DELETE ON saved WHEN old.kind = 'encounter' BEGIN
    DELETE FROM art_uses WHERE guild = old.guild AND owner = old.owner AND saved = old.key;
END;
