-- Each GM whom a player has accepted, by joining their fight or with a button.
CREATE TABLE acceptances (
    guild INTEGER NOT NULL,
    gm INTEGER NOT NULL,
    player INTEGER NOT NULL,
    PRIMARY KEY (guild, gm, player)
) WITHOUT ROWID;

-- So that campaigns go on: whoever has joined a fight, or played their own character in it, has accepted its GMs.
INSERT OR IGNORE INTO acceptances
SELECT guild, gm.value, player FROM (
    SELECT DISTINCT encounter, user AS player FROM steps
    WHERE user IS NOT NULL AND json_extract(unzipped(entry), '$.command.kind') IN ('add', 'play', 'set_orders')
)
JOIN encounters ON encounters.id = encounter AND json_valid(CAST(state AS TEXT))
JOIN json_each(CAST(state AS TEXT), '$.gms') AS gm
WHERE gm.value != player AND EXISTS (
    SELECT 1 FROM json_each(CAST(state AS TEXT), '$.combatants') WHERE json_extract(value, '$.keeper') = player
);

-- It has not ended.
ALTER TABLE encounters ADD COLUMN live INTEGER NOT NULL DEFAULT 1;
UPDATE encounters SET live = 0
WHERE NOT latest OR NOT json_valid(CAST(state AS TEXT)) OR json_extract(CAST(state AS TEXT), '$.phase') = 'ended';
CREATE INDEX live_encounters ON encounters (guild) WHERE live;

-- Members who have not chosen it, or have left it, as JSON.
ALTER TABLE encounters ADD COLUMN unwilling TEXT NOT NULL DEFAULT '[]';

-- Who may start encounters, and where, and whether sheets need approval, as JSON.
ALTER TABLE servers ADD COLUMN policy TEXT NOT NULL DEFAULT '{}';
