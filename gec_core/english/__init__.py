"""AMR-GEC, its decoding, and the types and explanations of its edits."""
