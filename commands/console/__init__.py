"""What the commands share: the session, printing, options and completion."""
