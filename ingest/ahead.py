from ingest.prefetch import prefetch as ahead

__all__ = ["ahead"]
