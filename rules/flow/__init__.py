"""The course of a fight: setting up, rounds, turns, orders, cues, a GM's edits, and rest afterwards."""
