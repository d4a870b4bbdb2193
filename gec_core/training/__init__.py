"""Training data, one training loop, and a recipe for each model."""
