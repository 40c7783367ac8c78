"""The files that a referee brings: setups, maps and spreadsheets."""
