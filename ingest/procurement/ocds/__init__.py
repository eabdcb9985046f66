"""Open Contracting Data Standard: packages and JSON Lines, with lots and consortia."""
