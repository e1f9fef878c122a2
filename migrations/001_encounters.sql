PRAGMA application_id = 0x464C5744;

-- Each pack that an encounter has begun with, once, as compressed JSON.
CREATE TABLE packs (
    digest TEXT PRIMARY KEY,
    body BLOB NOT NULL
);

CREATE TABLE encounters (
    id INTEGER PRIMARY KEY,
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    latest INTEGER NOT NULL DEFAULT 1,
    title TEXT NOT NULL,
    step INTEGER NOT NULL,
    pack TEXT NOT NULL REFERENCES packs,
    wake_at REAL, -- the next reminder or deadline
    clock TEXT NOT NULL DEFAULT '{}',
    waiting TEXT NOT NULL DEFAULT '[]', -- the users whom it waits for, as JSON
    format INTEGER NOT NULL,
    state BLOB NOT NULL
);
CREATE UNIQUE INDEX one_encounter_a_channel ON encounters (channel) WHERE latest;
CREATE INDEX encounters_by_channel ON encounters (channel, id);
CREATE INDEX deadlines ON encounters (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX encounters_by_guild ON encounters (guild);

-- The log. `entry` is the command with its events and `way_back` the state before it, both compressed JSON.
CREATE TABLE steps (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    number INTEGER NOT NULL,
    request INTEGER UNIQUE,
    user INTEGER,
    at REAL NOT NULL,
    message INTEGER,
    undone INTEGER NOT NULL DEFAULT 0,
    marked INTEGER NOT NULL DEFAULT 0, -- its message says that it was undone
    format INTEGER NOT NULL,
    entry BLOB NOT NULL,
    way_back BLOB,
    PRIMARY KEY (encounter, number)
);
CREATE INDEX steps_to_mark ON steps (encounter) WHERE undone AND NOT marked;

-- Messages still to be delivered. `retry_at` is NULL before the first failure, and once `parked`.
CREATE TABLE outbox (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    step INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    request INTEGER,
    failures INTEGER NOT NULL DEFAULT 0,
    retry_at REAL,
    parked INTEGER NOT NULL DEFAULT 0,
    post TEXT NOT NULL,
    PRIMARY KEY (encounter, step)
);
CREATE INDEX outbox_by_channel ON outbox (channel);

-- A tracker is stale while `shown` is behind `wanted`. `untried` marks a replacement that has taken no edit yet.
CREATE TABLE trackers (
    encounter INTEGER PRIMARY KEY REFERENCES encounters ON DELETE CASCADE,
    message INTEGER,
    wanted INTEGER NOT NULL,
    shown INTEGER NOT NULL DEFAULT 0,
    untried INTEGER NOT NULL DEFAULT 0
);
