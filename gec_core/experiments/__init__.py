"""The AMR-GEC paper's experiments, each run whole by `amrite experiment`."""
