"""The global weights of frame matching, in units of log odds. They were chosen on development data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """What each piece of evidence adds to a reading's score."""

    exact: float = 3.0
    """A slot that fills an element of the frame."""
    loose: float = 1.0
    """The same, with another phrase type than the frame asks for."""
    place: float = 1.5
    """The same, where the frame only names a class of prepositions."""
    borrowed: float = 1.0
    """A slot that the frame lacks, filled from another frame of the class or by its preposition."""
    missing: float = 1.0
    """The cost of an element of the frame that nothing fills."""
    agentive: float = 0.3
    """A subject with an agentive role, which is the usual kind."""
    decisive: float = 10.0
    """A frame for this verb `only`, that fits in full and breaks no restriction."""
    prior: float = 1.0
    """Multiplies the logarithm of the class prior."""
    smoothing: float = 1.0
    """Added to each class's WordNet count."""
    preferred: float = 2.0
    """How many times the count of all its other classes a verb's preferred class gets."""
    violation: float = 1.0
    """The cost of a filler that breaks a selectional restriction."""
    implausible: float = 3.0
    """The cost of a filler that cannot have its role in any class."""
    cued: float = 4.0
    """A class that is linked to the roleset which a cue chose."""
    linked: float = 1.5
    """A roleset that is linked to the chosen class."""
    marked: float = 0.5
    """A preposition of the clause that a roleset has for one of its arguments."""
    surplus: float = 2.0
    """The cost of a subject or an object that a roleset has no number for."""
    later: float = 0.5
    """The cost of each roleset before this one; PropBank tends to number the commonest first."""
    margin: float = 0.1
    """Readings this close to the best one all propose their roles."""


WEIGHTS = Weights()
