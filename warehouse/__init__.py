"""The workspace on disk: settings, tables, Parquet files, manifest, catalog and lock."""
