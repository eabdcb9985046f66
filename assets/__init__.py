"""Dagster assets and checks. They only wire the layers below."""
