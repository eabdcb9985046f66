"""Any table of tenders, as people bring it."""
