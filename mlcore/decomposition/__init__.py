"""Linear features: new coordinates that are weighted sums of the old ones."""
