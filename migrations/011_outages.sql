-- When an outage last ended for this encounter. Its players have a whole deadline from then.
ALTER TABLE trackers ADD COLUMN back_at REAL;
