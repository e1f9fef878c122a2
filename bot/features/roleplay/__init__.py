"""People's own words: /say, the Write button, drafts, and editing what has been posted."""
