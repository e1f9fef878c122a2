"""Gets committed posts and trackers to Discord, now or later."""
