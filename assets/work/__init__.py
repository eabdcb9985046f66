"""What the assets do, free of Dagster: each function takes a task and returns its records."""
