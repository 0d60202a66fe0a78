"""What a document tells of its sentences: who is meant, who is speaking, and on what date.

Rules mark each sentence. Python keeps a bounded memory of the marks, and puts each open question to further rules, the
sieves, as a small graph.
"""
