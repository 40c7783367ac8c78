"""`campaign host`: many campaigns behind one address, each with its site, desk, clock and news."""

OWN_FOLDER = ".host"  # among the campaigns' folders: the host's records, backups and uploads
KEEPER = "keeper"
