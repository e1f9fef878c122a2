-- The pictures of maps, each a WebP, once by its content.
CREATE TABLE art (
    digest TEXT PRIMARY KEY,
    image BLOB NOT NULL
);

-- Who uploaded a picture. A server has it while it has both an upload and a use.
CREATE TABLE art_uploads (
    digest TEXT NOT NULL,
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    PRIMARY KEY (digest, guild, owner)
) WITHOUT ROWID;

-- What needs a picture: an encounter, or a saved one by its owner and key.
CREATE TABLE art_uses (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL,
    guild INTEGER NOT NULL,
    encounter INTEGER REFERENCES encounters ON DELETE CASCADE,
    owner INTEGER,
    saved TEXT,
    UNIQUE (encounter, digest)
);
CREATE INDEX art_uses_by_digest ON art_uses (digest, guild);
CREATE INDEX art_uses_by_owner ON art_uses (guild, owner);

CREATE TRIGGER art_unused AFTER DELETE ON art_uses
WHEN NOT EXISTS (SELECT 1 FROM art_uses WHERE digest = old.digest AND guild = old.guild) BEGIN
    DELETE FROM art_uploads WHERE digest = old.digest AND guild = old.guild;
END;

CREATE TRIGGER art_withdrawn AFTER DELETE ON art_uploads
WHEN NOT EXISTS (SELECT 1 FROM art_uploads WHERE digest = old.digest AND guild = old.guild) BEGIN
    DELETE FROM art_uses WHERE digest = old.digest AND guild = old.guild;
    DELETE FROM art WHERE digest = old.digest AND NOT EXISTS (SELECT 1 FROM art_uploads WHERE digest = old.digest);
END;

CREATE TRIGGER art_saved AFTER INSERT ON saved WHEN json_valid(new.body) BEGIN
    INSERT INTO art_uses (digest, guild, owner, saved)
    SELECT digest, guild, new.owner, new.key FROM art_uploads
    WHERE digest = json_extract(new.body, '$.art.digest') AND guild = new.guild LIMIT 1;
END;

CREATE TRIGGER art_forgotten AFTER DELETE ON saved WHEN old.kind = 'encounter' BEGIN
    DELETE FROM art_uses WHERE guild = old.guild AND owner = old.owner AND saved = old.key;
END;
