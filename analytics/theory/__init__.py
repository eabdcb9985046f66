"""The propositions of "Collusion with Competitive Marginals", as simulations."""
