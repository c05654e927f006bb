"""When the site trains its tagger afresh. A simulation keeps to the same."""

# In the seed: whenever the gold has grown by this factor.
SEED_GROWTH = 1.3
# With no more words of gold than this: as each round opens.
QUICK_TO_TRAIN = 30_000
# With more: while this share of the round before is still left, which it then learns as it opens.
TRAINED_AHEAD = 0.2
