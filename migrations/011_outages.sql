-- When an outage last ended for this encounter. Its players have a whole deadline from then.
ALTER TABLE trackers ADD COLUMN back_at REAL;

-- When players could last reach the bot, as of its last orderly stop.
ALTER TABLE housekeeping ADD COLUMN alive_at REAL;

-- Release 1 also parked letters after an outage that would pass. Each gets one more try.
UPDATE outbox SET parked = 0, failures = 0, retry_at = NULL WHERE parked;
