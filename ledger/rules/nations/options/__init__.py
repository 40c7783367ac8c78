"""The buttons and forms of a nation's page. `menu` says which function offers each order."""
