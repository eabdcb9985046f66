"""Raw and audit tables, each declared once. dbt models are declared in their YAML."""
