"""Maps: reading the files that people have, into one `Board`."""
