"""How well a score ranks a label. No figure here depends on the order of tied rows."""
