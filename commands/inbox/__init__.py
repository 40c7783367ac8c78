"""Posts that come by themselves, from a forum or a chat, and wait for someone to confirm them."""
