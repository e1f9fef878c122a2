-- A character of `owner` that `gm` gave out, so that a roster which is imported again can update it.
-- `sheet` is as `gm` last gave it, and `changes` is what the last update changed, in words.
CREATE TABLE given (
    guild INTEGER NOT NULL,
    gm INTEGER NOT NULL,
    owner INTEGER NOT NULL,
    key TEXT NOT NULL,
    sheet TEXT NOT NULL,
    changes TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (guild, owner, key, gm)
);

-- Earlier gifts are known by the name that the giver gave up. Nothing else of them was kept, so the rest of
-- each sheet counts as the player's own choice, which a blank cell leaves alone.
INSERT OR IGNORE INTO given (guild, gm, owner, key, sheet)
SELECT f.guild, f.owner, c.owner, c.key, json_object('name', f.name)
FROM former_names f JOIN characters c ON c.guild = f.guild AND c.owner = f.holder AND c.key = f.key
WHERE f.owner != f.holder ORDER BY f.rowid DESC;

-- The Approve and Take buttons of public messages, by their ids, to be removed once they are settled.
CREATE TABLE notices (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    message INTEGER NOT NULL,
    button TEXT NOT NULL,
    UNIQUE (guild, message, button)
);
