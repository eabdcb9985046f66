"""Statistics on language-model agents that bid on the same orders."""
