"""What servers keep in bulk: packs, saved encounters and long logs."""
