"""Search by meaning: `labelled` has `grep` and `count`, and `hints` tells why they find none."""
