"""Open Contracting Data Standard: releases from packages, JSON Lines and flattened tables."""
