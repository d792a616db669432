# A family of invented systems that differ only in SIZE, the number of parameters.
#
# Each head has three parameters. A sentence is one head's phrase around the
# next head's, so it depends on at most six, whatever the size. Every grammar
# has one output for each input, so no language is a superset of another.

SIZE = 12

PROPERTIES = [
    "final",  # the head follows its complement
    "spec_final",  # the specifier follows the rest of the phrase
    "raises",  # the head moves to the front of its phrase, which hides final
]
HEADS = ["H%d" % (i + 1) for i in range((SIZE + 2) // 3)]

parameters = [head + "_" + property for head in HEADS for property in PROPERTIES][:SIZE]

def has(g, head, property):
    """Past SIZE, the last head's properties are 0."""
    name = head + "_" + property
    return name in parameters and g[name]

def phrases(head):
    return [struct(head = head, specifier = s, adjunct = a) for s, a in product([False, True], [False, True])]

inputs = [
    pair
    for upper, lower in zip(HEADS, HEADS[1:] + HEADS[:1])
    for pair in product(phrases(upper), phrases(lower))
]

def spell(g, phrase, complement):
    head = phrase.head
    raises = has(g, head, "raises")
    words = complement
    if not raises:
        words = words + [head] if has(g, head, "final") else [head] + words
    if phrase.adjunct:
        words = ["Adjunct"] + words
    if phrase.specifier:
        words = words + ["Spec"] if has(g, head, "spec_final") else ["Spec"] + words
    return [head] + words if raises else words

def generate(g, input):
    upper, lower = input
    return " ".join(spell(g, upper, spell(g, lower, ["YP"])))
