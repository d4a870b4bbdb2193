"""Scorers, and the measurements that use them."""
