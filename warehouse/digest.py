"""The short digest that fingerprints, versions and stamps are made of."""

import hashlib


def digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="surrogateescape")).hexdigest()[:16]
