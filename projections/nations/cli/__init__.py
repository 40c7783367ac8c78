"""The nation game's own commands, a module each."""
