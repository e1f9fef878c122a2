-- What suggestions need of each saved thing, so that no keystroke reads a body, and whether the server's GMs have it.
CREATE TABLE saved_headings (
    guild INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    shared INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (guild, owner, kind, key),
    FOREIGN KEY (guild, owner, kind, key) REFERENCES saved ON DELETE CASCADE
);
CREATE TRIGGER head_saved AFTER INSERT ON saved BEGIN
    INSERT INTO saved_headings (guild, owner, kind, key, name, text) VALUES (
        new.guild, new.owner, new.kind, new.key,
        json_extract(new.body, '$.name'), coalesce(json_extract(new.body, '$.text'), '')
    );
END;
INSERT OR IGNORE INTO saved_headings (guild, owner, kind, key, name, text)
SELECT guild, owner, kind, key, json_extract(body, '$.name'), coalesce(json_extract(body, '$.text'), '')
FROM saved WHERE json_valid(body);

-- Servers that have removed the bot, and when it noticed.
CREATE TABLE removals (
    guild INTEGER PRIMARY KEY,
    at REAL NOT NULL
);

-- One row. `bot` is the Discord user whose database this is. `rebuild` means that unused space may hold deleted words.
CREATE TABLE housekeeping (
    bot INTEGER,
    rebuild INTEGER NOT NULL
);
INSERT INTO housekeeping VALUES (NULL, 1);
