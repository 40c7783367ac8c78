"""The record and the rules."""

import sys

from ledger import moved

sys.meta_path.insert(0, moved.Finder)
