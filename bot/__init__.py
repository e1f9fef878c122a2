"""Discord and storage. Nothing here decides a rule."""

import rules  # noqa: F401 (it serves the import paths of earlier releases)
