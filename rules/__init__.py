"""The game. Nothing here knows of Discord or SQL."""

import sys

from rules.old_paths import Finder

sys.meta_path.insert(0, Finder())
