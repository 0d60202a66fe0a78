"""Running over whole corpora: files in and out, worker processes and clusters, and the rewriting jobs."""
