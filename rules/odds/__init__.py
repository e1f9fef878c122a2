"""What a play is likely to do, worked out with no dice."""
