"""Sources: bytes or HTTP in, typed rows and a receipt out."""
