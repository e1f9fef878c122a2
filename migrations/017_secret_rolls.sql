-- The newest secret rolls of each encounter, for its GMs. `line` is Markdown, and holds `member`'s words.
CREATE TABLE secret_rolls (
    id INTEGER PRIMARY KEY,
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    guild INTEGER NOT NULL,
    member INTEGER NOT NULL,
    line TEXT NOT NULL
);
CREATE INDEX secret_rolls_by_encounter ON secret_rolls (encounter);
