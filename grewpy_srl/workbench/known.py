"""The tags, relations and feature values that treebanks use, against which `check` looks for misspellings."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


UNIVERSAL_TAGS = _names("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
OTHER_TAGS = _names("CONJ SPACE")  # UD 1's and spaCy's

RELATIONS = _names(
    # UD 2
    "acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse dislocated expl "
    "fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis punct ref reparandum root "
    "vocative xcomp "
    # UD 1, spaCy and Stanford
    "dobj nsubjpass csubjpass auxpass neg mwe name foreign remnant ROOT acomp agent attr dative intj meta npadvmod "
    "oprd pcomp pobj poss preconj predet prep prt quantmod relcl rcmod nn num tmod "
    # SUD and Penn
    "subj comp mod udep unk SBJ SUB OBJ NMOD VMOD PMOD AMOD VC OPRD PRD COORD P"
)
SUBTYPES = _names(
    "agent desc foreign name npmod outer pass poss preconj predet prt relcl tmod unmarked xsubj "
    # Those of other languages
    "appos arg caus cleft clf comp cop emph gov impers lmod lvc mod nummod pv refl subj svc tense"
)

MISC_NAMES = _names("SpaceAfter SpacesAfter SpacesBefore TokenRange Gloss Translit LTranslit Entity CorrectForm CopyOf")
VALUES = {
    "VerbForm": _names("Conv Fin Gdv Ger Inf Part Sup Vnoun"),
    "Tense": _names("Fut Imp Past Pqp Pres"),
    "Mood": _names("Adm Cnd Des Imp Ind Int Irr Jus Nec Opt Pot Prp Qot Sub"),
    "Voice": _names("Act Antip Bfoc Cau Dir Inv Lfoc Mid Pass Rcp"),
    "Number": _names("Coll Count Dual Grpa Grpl Inv Pauc Plur Ptan Sing Tri"),
    "Degree": _names("Abs Aug Cmp Dim Equ Pos Sup"),
    "Polarity": _names("Neg Pos"),
    "Gender": _names("Com Fem Masc Neut"),
    "Animacy": _names("Anim Hum Inan Nhum"),
    "Definite": _names("Com Cons Def Ind Spec"),
    "Aspect": _names("Hab Imp Iter Perf Prog Prosp"),
    "PronType": _names("Art Dem Emp Exc Ind Int Neg Prs Rcp Rel Tot"),
    "NumType": _names("Card Dist Frac Mult Ord Range Sets"),
    "Case": _names(
        "Abe Abl Abs Acc Add Ade All Ben Cau Cmp Cns Com Dat Del Dis Ela Equ Erg Ess Gen Ill Ine Ins Lat Loc Nom Par "
        "Per Sbe Sbl Spl Sub Sup Tem Ter Tra Voc"
    ),
    "Poss": _names("Yes"),
    "Reflex": _names("Yes"),
}
