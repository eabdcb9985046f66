"""Audits by domain: frames in, findings out."""
