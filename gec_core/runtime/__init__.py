"""Devices, weights, the layers of the base models, and search."""
