"""What the models share: input checks, neighbours and eigenproblems."""
