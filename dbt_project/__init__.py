"""The dbt project, shipped as package data."""
