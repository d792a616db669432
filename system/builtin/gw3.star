# Three parameters, learned from strings alone (Gibson & Wexler 1994).

parameters = [
    "spec",  # 0: S is first       1: S is last
    "comp",  # 0: heads are last   1: heads are first
    "v2",  # 1: one phrase is first and the finite verb is second
]

hide_inputs = True

inputs = [
    struct(adverb = adverb, verbs = verbs, objects = objects)
    for adverb, verbs, objects in product([[], ["Adv"]], [["V"], ["Aux", "V"]], [[], ["O"], ["O1", "O2"]])
]

def label(input):
    return " ".join(input.adverb + ["S"] + input.verbs + input.objects)

def generate(g, input):
    words = input.verbs + input.objects
    if not g.comp:
        words = reversed(words)
    words = words + ["S"] if g.spec else ["S"] + words
    if not g.v2:
        return " ".join(input.adverb + words)

    # The adverb is first or, without one, any argument.
    finite = input.verbs[0]
    return [
        " ".join([first, finite] + [w for w in words if w not in (first, finite)])
        for first in input.adverb or ["S"] + input.objects
    ]
