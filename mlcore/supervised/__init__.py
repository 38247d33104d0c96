"""Models that learn to predict a target from examples."""
