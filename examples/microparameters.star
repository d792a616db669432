# 64 microparameters: each of eight heads sets eight properties for itself.
#
# The system is invented, in the spirit of the view that variation lives in the
# features of heads. It has far too many grammars to list, so run it on a sample:
#
#     paramlearn run examples/microparameters.star --target random:5

# Each head, and the heads of the phrases that it can take as its complement.
COMPLEMENTS = {
    "C": ["T", "Neg", "Asp", "V"],
    "T": ["Neg", "Asp", "V", "P", "D"],
    "Neg": ["T", "Asp", "V", "D"],
    "Asp": ["V", "P"],
    "V": ["C", "P", "D", "N"],
    "P": ["C", "D", "N"],
    "D": ["N"],
    "N": ["C", "P"],
}

PROPERTIES = [
    "final",  # the head follows its complement
    "spec_final",  # the specifier follows the rest of the phrase
    "adjunct_final",  # so does an adjunct
    "attracts",  # the head of the complement raises to this one
    "affix",  # this head is then an affix on the raised one
    "agrees",  # the head agrees with its specifier
    "drop",  # a pronoun in the specifier may be silent
    "case",  # the specifier is marked for case
]

parameters = [head + "_" + property for head in COMPLEMENTS for property in PROPERTIES]

def has(g, head, property):
    return g[head + "_" + property]

def implies(cause, effect):
    return lambda g: g[effect] or not g[cause]

# One function for each ban keeps them cheap: they are traced apart.
legal = (
    # Only agreement licenses a silent pronoun, and an affix needs a host.
    [implies(head + "_drop", head + "_agrees") for head in COMPLEMENTS] +
    [implies(head + "_affix", head + "_attracts") for head in COMPLEMENTS] +
    # Within one extended projection, a final head takes a head-final complement.
    [
        implies(upper + "_final", lower + "_final")
        for upper, lower in [("C", "T"), ("T", "Asp"), ("Neg", "Asp"), ("Asp", "V"), ("P", "D"), ("D", "N")]
    ]
)

# An input is a phrase inside a phrase. Each has a full or pronoun specifier, and may have an adjunct.
def phrases(head):
    return [struct(head = head, specifier = s, adjunct = a) for s, a in product(["XP", "pro"], [False, True])]

inputs = [
    (upper, lower)
    for head in COMPLEMENTS
    for complement in COMPLEMENTS[head]
    for upper, lower in product(phrases(head), phrases(complement))
    if not (upper.adjunct and lower.adjunct)
]

def label(input):
    upper, lower = [p.specifier + (" Adjunct " if p.adjunct else " ") + p.head for p in input]
    return "[%s [%s YP]]" % (upper, lower)

def head_word(g, phrase):
    return phrase.head + (".agr" if has(g, phrase.head, "agrees") else "")

def attach(g, phrase, property, word, words):
    return words + [word] if has(g, phrase.head, property) else [word] + words

def spell(g, phrase, head, complement):
    """Returns the ways to say a phrase. head is None if it has raised."""
    words = attach(g, phrase, "final", head, complement) if head else complement
    if phrase.adjunct:
        words = attach(g, phrase, "adjunct_final", "Adjunct", words)

    specifier = phrase.specifier + "/" + phrase.head
    if phrase.specifier == "XP" and has(g, phrase.head, "case"):
        specifier += ".case"
    ways = [attach(g, phrase, "spec_final", specifier, words)]
    if phrase.specifier == "pro" and has(g, phrase.head, "drop"):
        ways.append(words)
    return ways

def generate(g, input):
    upper, lower = input
    upper_head, lower_head = head_word(g, upper), head_word(g, lower)
    if has(g, upper.head, "attracts"):
        joint = "-" if has(g, upper.head, "affix") else " "
        upper_head, lower_head = lower_head + joint + upper_head, None
    return [
        " ".join(words)
        for complement in spell(g, lower, lower_head, ["YP"])
        for words in spell(g, upper, upper_head, complement)
    ]
