"""The command line, and the web routes that write."""
