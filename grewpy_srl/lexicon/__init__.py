"""The verb lexicon, and the importers of VerbNet, WordNet, SemLink and PropBank."""
