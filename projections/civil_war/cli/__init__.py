"""The Civil war scenario's own commands, a module each."""
