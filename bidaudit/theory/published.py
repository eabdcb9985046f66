"""The papers' values, each under the parameters that gave it.

All but the last are from "Collusion with Competitive Marginals: Price-Level Audits Are Blind by
Construction". Where its text leaves a parameter open, the key holds the one that we assume.
"""

from analytics.theory.auction import Auction

# Figure 2. (rounds, coupling): power of the marginal battery and of the pairwise test.
POWER = {(20_000, 1.0): (0.020, 1.0)}
# bidders: the resolvable coupling times the root of the rounds.
RESOLUTION = {8: 3.12}

# Table 3, at this coupling. Change in coalition surplus and in revenue; win rate before and after.
SURPLUS_COUPLING = 0.9
SURPLUS = {
    Auction(2, 0, 0.10): (0.0395, -0.0151, 1.000, 1.000),
    Auction(2, 2, 0.10): (0.0055, -0.0034, 0.500, 0.487),
    Auction(2, 4, 0.10): (0.0025, -0.0018, 0.334, 0.325),
    Auction(3, 2, 0.10): (0.0113, -0.0070, 0.600, 0.579),
    Auction(5, 2, 0.10): (0.0221, -0.0134, 0.715, 0.683),
    Auction(2, 2, 0.20): (0.0191, -0.0119, 0.500, 0.462),
    Auction(5, 4, 0.20): (0.0445, -0.0276, 0.556, 0.463),
    Auction(2, 6, 0.05): (0.0004, -0.0003, 0.250, 0.248),
}
# Appendix B. (outside bid, coupling): coalition surplus and revenue.
FIXED_BID = {(0.9, 0.0): (0.0093, 0.9097), (0.9, 1.0): (0.0050, 0.9050)}

# Table 4 and Appendix C. (coupling, persistence): Kolmogorov-Smirnov p; lag-1 and lag-2 autocorrelation.
PROCESS = {
    (0.0, 0.0): (0.345, 0.0007, 0.0019),
    (0.3, 0.0): (0.739, -0.0015, 0.0009),
    (0.6, 0.0): (0.277, 0.0017, -0.0029),
    (0.9, 0.0): (0.139, -0.0002, 0.0018),
    (0.99, 0.0): (0.074, -0.0005, -0.0010),
    (1.0, 0.0): (0.203, 0.0014, -0.0004),
    (0.9, 0.3): (0.833, 0.231, None),
    (0.9, 0.5): (0.556, 0.401, None),
    (0.9, 0.9): (0.0001, 0.782, None),
}

# Appendix D.1. (sigma, coupling): the best response's loading, and its gain.
BEST_RESPONSE = {
    (0.1, 0.0): (0.000, 0.0193),
    (0.1, 0.3): (0.152, 0.0143),
    (0.1, 0.6): (0.307, 0.0097),
    (0.1, 0.9): (0.464, 0.0058),
    (0.1, 0.99): (0.505, 0.0047),
    (0.1, 1.0): (0.5, None),
}
# Appendix D.2. (sigma, coupling): the loading after one to six best responses.
ITERATES = {
    (0.1, 0.6): (0.303, 0.091, 0.027, 0.007, 0.002, 0.000),
    (0.1, 0.9): (0.435, 0.189, 0.080, 0.032, 0.013, 0.003),
}

# Table 5. (auction, bins or None for nearest neighbours): excess regret at each of these couplings.
REGRET_COUPLINGS = (0.3, 0.6, 0.9, 0.99)
BINS = 40
EXCESS_REGRET = {
    (Auction(2, 0, 0.05), BINS): (-0.0007, -0.0012, -0.0017, -0.0019),
    (Auction(2, 0, 0.05), None): (-0.0006, -0.0013, -0.0017, -0.0019),
    (Auction(2, 2, 0.05), BINS): (-0.0001, -0.0003, -0.0004, -0.0004),
    (Auction(2, 0, 0.10), BINS): (-0.0021, -0.0039, -0.0060, -0.0068),
    (Auction(2, 0, 0.20), BINS): (-0.0059, -0.0121, -0.0185, -0.0215),
    (Auction(3, 0, 0.05), BINS): (-0.0003, -0.0007, -0.0012, -0.0013),
    (Auction(4, 0, 0.05), BINS): (-0.0003, -0.0007, -0.0010, -0.0011),
    (Auction(2, 0, 0.10, 2.0), BINS): (-0.0018, -0.0032, -0.0044, -0.0049),
}
# Appendix D.3. (auction, bins): held-out regret without coupling.
COMPETITIVE_REGRET: dict[tuple[Auction, int | None], float] = {
    (Auction(2, 0, 0.05), BINS): 0.0020,
    (Auction(2, 0, 0.10), BINS): 0.0084,
    (Auction(2, 0, 0.20), BINS): 0.0342,
}
# Appendix D.3. bins: regret in sample and held out without coupling, and the excess at this coupling.
SWEEP_AUCTION, SWEEP_COUPLING = Auction(2, 0, 0.05), 0.9
BIN_SWEEP = {
    20: (0.00221, 0.00206, -0.00185),
    40: (0.00241, 0.00202, -0.00181),
    80: (0.00266, 0.00189, -0.00163),
    160: (0.00300, 0.00180, -0.00175),
    320: (0.00359, 0.00156, -0.00169),
}

# "Cheap Signals, Costly Proof". (CV of participation, base rate): simulated raw AUC.
RAW_AUC = {(0.5, 0.039): 0.52, (2.79, 0.039): 0.768, (5.0, 0.039): 0.84, (3.79, 0.005): 0.808}
