-- Each message that has a place for people's words. `frame` is its embeds without them, as compressed JSON, and `shown`
-- says which words it has, by checksum. A `reply` holds words that its step's own messages could not take.
CREATE TABLE frames (
    message INTEGER PRIMARY KEY,
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    step INTEGER NOT NULL,
    reply INTEGER NOT NULL,
    shown TEXT NOT NULL,
    frame BLOB NOT NULL
);
CREATE INDEX frames_by_step ON frames (encounter, step);

-- Words that have been edited in the log, and not yet in the channel. `request` is the id of the edit.
CREATE TABLE rewordings (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    step INTEGER NOT NULL,
    event INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    request INTEGER NOT NULL,
    PRIMARY KEY (encounter, step, event)
);
CREATE INDEX rewordings_by_channel ON rewordings (channel);
