"""BERT-GRU and its five relatives, and the types and explanations of their edits."""
