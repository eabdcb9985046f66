"""The one HTTP client, and the downloader built on it."""
