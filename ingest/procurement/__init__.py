"""Readers of tenders, anchors and scores."""
