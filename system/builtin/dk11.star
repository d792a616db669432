# Eleven parameters of stress: a reconstruction of Dresher & Kaye (1990), as Nazarov & Jarosz (2017) use it.
#
# The authors' own code was not at hand. Where their descriptions leave a point open, this script makes three
# choices, and with them has the 280 distinct languages that Nazarov & Jarosz count:
#   1. Heads must be heavy only in a language that is sensitive to weight.
#   2. Where weight is ignored, every foot of one syllable is degenerate, even a heavy one.
#   3. A word with no foot is stressed on its outermost metrical syllable, on the side of main stress.

NO_YES = ["no", "yes"]

parameters = [
    parameter("main_right", NO_YES, "main stress on the rightmost foot"),
    parameter("bounded", NO_YES, "feet of at most two syllables"),
    parameter("from_right", NO_YES, "feet built from the right"),
    parameter("iambic", NO_YES, "right-headed feet"),
    parameter("qs", NO_YES, "quantity sensitivity"),
    parameter("cvc_heavy", NO_YES, "heavy closed syllables"),
    parameter("heavy_head", NO_YES, "a ban on light heads"),
    parameter("em", NO_YES, "an extrametrical syllable"),
    parameter("em_right", NO_YES, "extrametricality on the right"),
    parameter("degenerate", NO_YES, "degenerate feet"),
    parameter("secondary", NO_YES, "secondary stress"),
]

# Every word of three to six syllables. An output has a digit for each: 1 is main stress, 2 secondary and 0 none.
inputs = [word for length in range(3, 7) for word in product(*[["CV", "CVV", "CVC"]] * length)]

def label(word):
    return ".".join(word)

def heavy_syllables(g, word):
    """Says which are heavy. Weight counts only under quantity sensitivity. A heavy syllable can only be a head."""
    if g.qs == "no":
        return [False] * len(word)
    return [syllable == "CVV" or syllable == "CVC" and g.cvc_heavy == "yes" for syllable in word]

def bounded_feet(g, places, heavy):
    """Pairs off syllables from one edge. A foot is its head's place and its size."""
    order = places if g.from_right == "no" else places[::-1]
    strong, weak = (0, 1) if g.iambic == g.from_right else (1, 0)
    feet, i, last = [], 0, len(order) - 1
    while i <= last:
        if i < last and not heavy[order[i + weak]]:
            feet.append((order[i + strong], 2))
            i += 2
        else:
            feet.append((order[i], 1))
            i += 1
    return feet

def unbounded_feet(g, places, heavy):
    """Each head takes all the light syllables on its weak side."""
    feet = []
    for place in places if g.iambic == "no" else places[::-1]:
        if feet and not heavy[place]:
            feet[-1] = (feet[-1][0], feet[-1][1] + 1)
        else:
            feet.append((place, 1))
    return feet

def heads_of_feet(g, places, heavy):
    if g.qs == "yes" and g.heavy_head == "yes":  # then the shape of feet changes nothing
        return [place for place in places if heavy[place]]
    feet = bounded_feet(g, places, heavy) if g.bounded == "yes" else unbounded_feet(g, places, heavy)
    return [head for head, size in feet if size > 1 or heavy[head] or g.degenerate == "yes"]

def generate(g, word):
    places = range(len(word))
    if g.em == "yes":
        places = places[1:] if g.em_right == "no" else places[:-1]
    heads = heads_of_feet(g, places, heavy_syllables(g, word))

    stress = ["0"] * len(word)
    if len(heads) > 1 and g.secondary == "yes":
        for head in heads:
            stress[head] = "2"
    rivals = heads or places
    stress[max(rivals) if len(rivals) > 1 and g.main_right == "yes" else min(rivals)] = "1"
    return "".join(stress)
