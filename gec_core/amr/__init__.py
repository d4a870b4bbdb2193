"""Abstract Meaning Representation: parser, aligner and the graphs made from them."""
