"""What plays or checks whole fights and packs, away from any table."""
