"""People's own words: /say, the Write button and drafts."""
