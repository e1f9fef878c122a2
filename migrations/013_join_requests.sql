-- Members' requests to join an encounter. `id` is that of the command that made one.
CREATE TABLE join_requests (
    id INTEGER PRIMARY KEY,
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    member INTEGER NOT NULL,
    side TEXT NOT NULL,
    sheet TEXT NOT NULL, -- as JSON, so that a GM lets in what they were shown
    pings INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'waiting',
    message INTEGER, -- its notice in the channel
    shown TEXT -- the state that the notice shows
);
CREATE INDEX join_requests_by_member ON join_requests (encounter, member);
CREATE INDEX stale_join_notices ON join_requests (channel) WHERE shown IS NOT state;

-- The encounter's GMs when a request was made. To be let in is to accept these, and none appointed since.
CREATE TABLE gms_asked (
    request INTEGER NOT NULL REFERENCES join_requests ON DELETE CASCADE,
    guild INTEGER NOT NULL,
    gm INTEGER NOT NULL,
    PRIMARY KEY (request, gm)
) WITHOUT ROWID;

-- Each lets its member join once, on that side, without asking.
CREATE TABLE invitations (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    guild INTEGER NOT NULL,
    member INTEGER NOT NULL,
    side TEXT NOT NULL,
    PRIMARY KEY (encounter, member)
) WITHOUT ROWID;
