"""Statistics, audits and simulated markets: frames and arrays in, numbers out, no I/O."""
