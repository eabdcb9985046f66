"""Which gate or battery each step of a domain runs. A module per domain holds its `ASSETS`."""
