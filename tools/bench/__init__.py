"""`python3 make.py bench`: the library beside its peers, in one run."""
