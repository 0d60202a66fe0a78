"""A tiny FrameNet, SemLink and PropBank of our own, in the real formats, and a table of events."""

from xml.sax.saxutils import quoteattr

from support import tree

SPACE = 'xmlns="http://framenet.icsi.berkeley.edu"'
FRAMES = {
    "Giving": (
        1,
        {"Donor": "Core", "Theme": "Core", "Recipient": "Core", "Time": "Peripheral"},
        ["give", "lend", "hand"],
    ),
    "Liking": (2, {"Experiencer": "Core", "Content": "Core"}, ["like", "please", "enjoy"]),
    "Dying": (3, {"Protagonist": "Core"}, ["die"]),
}
UNITS = {verb: (10 * number + n, frame) for frame, (number, _, verbs) in FRAMES.items() for n, verb in enumerate(verbs)}

# A sentence: its tree, its verb's lemma and number, and its elements as (name, first word, last word, function).
GAVE = (
    "nsubj(Ann/NNP) gave/give/VBD dobj(det(a/DT) book/NN) dative(to/IN pobj(Bob/NNP)) npadvmod(today/NN)",
    "give",
    2,
    [("Donor", 1, 1, "Ext"), ("Theme", 3, 4, "Obj"), ("Recipient", 5, 6, "Dep"), ("Time", 7, 7, "Dep")],
)
LENT = ("nsubjpass(poss(Her/she/PRP$) car/NN) auxpass(was/be/VBD) lent/lend/VBN", "lend", 4, [("Theme", 1, 2, "Ext")])
# Annotated so that we get one role wrong and miss one argument.
ODD = (
    "nsubj(Bob/NNP) lent/lend/VBD dobj(Ann/NNP) dep(cash/NN)",
    "lend",
    2,
    [("Donor", 1, 1, "Ext"), ("Recipient", 3, 3, "Obj"), ("Theme", 4, 4, "Dep")],
)
DIED = ("nsubj(It/PRP) died/die/VBD", "die", 2, [("Protagonist", 1, 1, "Ext")])
DOCUMENTS = {"Tiny__Dev": [GAVE, LENT, ODD, DIED], "ANC__IntroHongKong": [GAVE]}


def liking(verb, subject, other):
    return f"nsubj(Ann/NNP) {verb}s/{verb}/VBZ obj(Bob/NNP)", verb, 2, [(subject, 1, 1, "Ext"), (other, 3, 3, "Obj")]


EXEMPLARS = {
    "give": [GAVE] * 12,
    "lend": [GAVE] * 6 + [LENT] * 8,
    "hand": [],
    "like": [liking("like", "Experiencer", "Content")] * 12,
    "enjoy": [liking("enjoy", "Experiencer", "Content")] * 9,
    "please": [liking("please", "Content", "Experiencer")] * 9,
    "die": [DIED] * 3,
}


def sentence(number, notation, verb, target, elements):
    words = [line.split("\t") for line in tree(notation).strip().split("\n")[1:]]
    text = " ".join(word[1] for word in words)
    starts = [sum(len(word[1]) + 1 for word in words[:n]) for n in range(len(words) + 1)]

    def layer(name, labels):
        inner = (
            f'<label start="{starts[a - 1]}" end="{starts[b] - 2}" name={quoteattr(label)}/>' for label, a, b in labels
        )
        return f'<layer rank="1" name="{name}">{"".join(inner)}</layer>'

    unit, frame = UNITS[verb]
    return (
        f'<sentence ID="{number}"><text>{text}</text><annotationSet status="UNANN" ID="1">'
        + layer("PENN", [(word[4], n, n) for n, word in enumerate(words, 1)])
        + f'</annotationSet><annotationSet luID="{unit}" luName="{verb}.v" frameID="{FRAMES[frame][0]}" frameName="{frame}"'
        + ' status="MANUAL" ID="2">'
        + layer("Target", [("Target", target, target)])
        + layer("FE", [element[:3] for element in elements])
        + layer("GF", [(function, a, b) for _, a, b, function in elements])
        + "</annotationSet></sentence>"
    )


def write_framenet(write):
    """Write `fn/`, the trees `dev.conllu` and `test.conllu`, and `vn-fn-roles.xml`."""
    index = "".join(f'<frame ID="{number}" name="{name}"/>' for name, (number, _, _) in FRAMES.items())
    write("fn/frameIndex.xml", f"<frameIndex {SPACE}>{index}</frameIndex>")
    write("fn/frRelation.xml", f"<frameRelations {SPACE}/>")
    index = "".join(
        f'<lu ID="{n}" name="{verb}.v" frameName="{f}" frameID="{FRAMES[f][0]}" status="Created"/>'
        for verb, (n, f) in UNITS.items()
    )
    write("fn/luIndex.xml", f"<luIndex {SPACE}>{index}</luIndex>")
    for name, (number, elements, verbs) in FRAMES.items():
        body = "".join(
            f'<FE ID="{n}" name="{element}" coreType="{kind}"/>' for n, (element, kind) in enumerate(elements.items())
        )
        body += "".join(f'<lexUnit ID="{UNITS[verb][0]}" name="{verb}.v" POS="V" status="Created"/>' for verb in verbs)
        write(f"fn/frame/{name}.xml", f'<frame ID="{number}" name="{name}" {SPACE}>{body}</frame>')
    for verb, examples in EXEMPLARS.items():
        unit, frame = UNITS[verb]
        body = "".join(sentence(n, *example) for n, example in enumerate(examples))
        head = f'ID="{unit}" name="{verb}.v" POS="V" status="Created" frame="{frame}" frameID="{FRAMES[frame][0]}"'
        write(f"fn/lu/lu{unit}.xml", f'<lexUnit {head} {SPACE}><subCorpus name="all">{body}</subCorpus></lexUnit>')
    index = ""
    for number, ((name, examples), split) in enumerate(zip(DOCUMENTS.items(), ("dev", "test"), strict=True), 1):
        corpus, document = name.split("__")
        index += f'<corpus name="{corpus}" ID="{number}"><document ID="{number}" description="{document}"/></corpus>'
        body = "".join(sentence(100 * number + n, *example) for n, example in enumerate(examples))
        write(f"fn/fulltext/{name}.xml", f"<fullTextAnnotation {SPACE}>{body}</fullTextAnnotation>")
        write(f"{split}.conllu", "".join(tree(example[0], 100 * number + n) for n, example in enumerate(examples)))
    write("fn/fulltextIndex.xml", f"<fulltextIndex {SPACE}>{index}</fulltextIndex>")
    pairs = {"Donor": "Agent", "Theme": "Theme", "Recipient": "Recipient"}
    roles = "".join(f'<role fnrole="{element}" vnrole="{role}"/>' for element, role in pairs.items())
    write("vn-fn-roles.xml", f'<map><vncls class="13.1" fnframe="Giving"><roles>{roles}</roles></vncls></map>')


def write_propbank(write, folder):
    def role(number, function, name, element):
        links = f'<rolelink class="give-13.1-1" resource="VerbNet" version="verbnet3.3">{name}</rolelink>'
        links += f'<rolelink class="Giving" resource="FrameNet" version="1.7">{element}</rolelink>'
        return f'<role n="{number}" f="{function}"><rolelinks>{links}</rolelinks></role>'

    alias = '<aliases><alias pos="v">give</alias></aliases>'
    roles = (
        role(0, "PAG", "agent", "donor") + role(1, "PPT", "theme", "theme") + role(2, "GOL", "recipient", "recipient")
    )
    rolesets = f'<roleset id="give.00">{alias}</roleset><roleset id="give.01">{alias}<roles>{roles}</roles></roleset>'
    write(f"{folder}/give.xml", f"<frameset><predicate>{rolesets}</predicate></frameset>")
    write(f"{folder}/broken.xml", "<frameset><example src=not quoted></example></frameset>")


EVENTS = """\
doc|predicate_id|predicate|status|negated|cue|according_to|doer|undergoer|sentence|recipient|doer_entity|undergoer_entity|recipient_entity|source_entity|date|category|doc_date|outlet
a|3|buy|asserted|False|||Ann Lind|the mill|Ann Lind bought the mill today.||Ann Lind|the mill|||2024-05-02|event|2024-05-02|Courier
a|4|buy|asserted|False|||her|The mill|The mill was bought by her.||Ann Lind|The mill||||event|2024-05-02|Courier
a|4|buy|asserted|False||Eve|Ann|the mill|Eve said Ann bought the mill.||Ann Lind|the mill||Eve||event|2024-05-02|Courier
b|4|buy|denied|True|not||Ann|the mill|Ann did not buy the mill.||Ann Lind|the mill||||event|2024-06-20|Herald
b|3|buy|open|False|may||Ann|the mill|Ann may buy the mill.||Ann Lind|the mill||||event|2024-06-20|Herald
b|5|sue|asserted|False|||'=Bob and Café Ré|Ann|'=Bob and Café Ré sued Ann.||'=Bob; Café Ré|Ann Lind||||event|2024-06-20|Herald
b|4|sell|asserted|False||He|they|the mill|He said they sold the mill.|||the mill||||event|2024-06-20|Herald
a|4|criticise|asserted|False||Eve|Ann|Café Ré|Eve said Ann criticised Café Ré in April.||Ann Lind|Café Ré||Eve|2024-04|speech|2024-05-02|Courier
b|2|criticise|asserted|False|||Ann|Eve|Ann criticised Eve.||Ann Lind|Eve||||speech|2024-06-20|Herald
""".replace("|", "\t")
