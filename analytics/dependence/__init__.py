"""Statistics of how bidders in a repeated auction move together."""
