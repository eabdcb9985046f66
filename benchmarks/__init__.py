"""bidaudit beside its fastest peers, on simulated data:  make bench"""
