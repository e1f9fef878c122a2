"""Escaping text, the host's settings, and starting a process."""
