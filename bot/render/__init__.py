"""Turns events and state into posts. It repeats no rule, and names no condition."""
