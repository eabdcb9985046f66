"""The papers' simulations as tables, with the published values beside ours."""
