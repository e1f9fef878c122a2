-- How to take a change back, as JSON. NULL for an edit of a sheet.
ALTER TABLE character_changes ADD COLUMN reversal TEXT;
