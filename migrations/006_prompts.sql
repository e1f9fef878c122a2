-- Messages that say how a fight stands. All but an encounter's newest are spent, and are to be edited to `spent`,
-- which is a post as JSON, or NULL if nothing is to be taken off.
CREATE TABLE prompts (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    step INTEGER NOT NULL,
    message INTEGER NOT NULL,
    spent TEXT,
    PRIMARY KEY (encounter, step)
);

-- Where a step took several messages: those before `message`, as JSON.
ALTER TABLE steps ADD COLUMN earlier_messages TEXT NOT NULL DEFAULT '[]';
