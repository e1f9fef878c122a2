"""What a play is likely to do, worked out with no dice: odds for people, and tactics for everyone else."""
