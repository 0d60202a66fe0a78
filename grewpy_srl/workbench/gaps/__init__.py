"""What the rules miss in a corpus, and a draft of the lexicon entries that would mend it."""

from grewpy_srl.workbench.gaps.draft import draft_rules, open_draft
from grewpy_srl.workbench.gaps.proposals import Proposal, Proposer
from grewpy_srl.workbench.gaps.survey import Example, Gap, Gaps, find_gaps

__all__ = ["Example", "Gap", "Gaps", "Proposal", "Proposer", "draft_rules", "find_gaps", "open_draft"]
