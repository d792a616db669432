# The CoLAG domain of Sakas and Fodor: 13 parameters and 3,072 grammars.
#
# These rules were inferred from the published CoLAG languages. They are not
# the original supergrammar, and they give strings, not trees.

parameters = [
    "sp",  # the subject is final
    "hip",  # heads are final in IP, NegP, VP and PP
    "hcp",  # C is final
    "opt",  # a topic is optional
    "ns",  # null subjects
    "nt",  # null topics
    "whm",  # wh-movement is obligatory
    "pi",  # prepositions strand (0: pied-piping)
    "tm",  # topics are marked
    "vtoi",  # V raises to I
    "itoc",  # I raises to C
    "ah",  # affix hopping
    "qinv",  # I raises to C in questions
]

legal = [
    lambda g: g.opt or not g.ns,
    lambda g: not (g.nt and g.opt),
    lambda g: not (g.vtoi and g.ah),
]

# Parameters that are not mentioned are 0.
names = {
    "english": {"opt": 1, "whm": 1, "pi": 1, "ah": 1, "qinv": 1},
    "french": {"opt": 1, "whm": 1, "vtoi": 1},
    "german": {"hip": 1, "nt": 1, "whm": 1, "vtoi": 1, "itoc": 1, "qinv": 1},
    "japanese": {"hip": 1, "hcp": 1, "opt": 1, "ns": 1, "tm": 1},
}

# The learner hears strings, such as "DEC S Aux Verb O1", and not their meanings.
hide_inputs = True

# ---- Meanings ----

def meaning(force, frame, negation, aux = False, wh = None, topic = None):
    def words(items):
        """Spells items out, head first. The wh item bears [+WH]."""
        spelt = []
        for item in items:
            spelt += ["P", "O3"] if item == "PP" else [item]
            if item == wh:
                spelt[-1] += "[+WH]"
        return spelt

    # What no parameter affects is worked out here, once, and not in generate.
    rest = [item for item in frame if item != topic]
    return struct(
        force = force,
        frame = frame,
        negation = negation,
        aux = aux,
        wh = wh,
        topic = topic,
        topic_words = words([topic] if topic else []),
        subject_words = words([] if topic == "S" else ["S"]),
        frame_words = words(rest),
        stranded_frame_words = words(["P" if item == "PP" else item for item in frame]),
    )

def meanings(frame, negation):
    items = ["S"] + frame
    found = [meaning("IMP", frame, negation)]
    for aux in [False, True]:
        found.append(meaning("Q", frame, negation, aux))  # yes or no
        for topic in [None] + items:
            found.append(meaning("DEC", frame, negation, aux, None, topic))
            found += [meaning("Q", frame, negation, aux, wh, topic) for wh in items]
    return found

inputs = [
    m
    for objects, pp, adverb in product([[], ["O1"], ["O1", "O2"]], [[], ["PP"]], [[], ["Adv"]])
    for negation in [[], ["Not"], ["Never"]]
    for m in meanings(objects + pp + adverb, negation)
]

def label(m):
    parts = [m.force] + (["Aux"] if m.aux else []) + m.negation + ["Verb"] + m.frame
    if m.wh:
        parts.append("wh=" + m.wh)
    if m.topic:
        parts.append("topic=" + m.topic)
    return " ".join(parts)

# ---- Syntax ----

def generate(g, m):
    if m.force == "IMP":
        words = m.negation + ["Verb"] + m.frame_words
        return "IMP " + " ".join(words[::-1] if g.hip else words)

    # Under whm the wh item is the topic. Only a yes/no question never has one.
    if m.wh and m.wh != m.topic and g.whm:
        return None
    if not m.topic and (m.wh or m.force == "DEC") and not g.opt:
        return None

    # The finite element is Aux, or a raised Verb, or an affix that hops down.
    to_c = g.itoc or (m.force == "Q" and g.qinv)
    if m.aux:
        finite, verb = ["Aux"], ["Verb"]
    elif g.vtoi:
        finite, verb = ["Verb"], []
    elif not to_c and "Not" not in m.negation and g.ah:
        finite, verb = [], ["Verb"]
    else:
        return None
    if to_c:
        c, i = finite, []
    else:
        c, i = ["ka"] if m.force == "Q" else [], finite

    # A PP topic strands P, or else fronts whole and bears the marker on P.
    topic, frame = m.topic_words, m.frame_words
    if m.topic == "PP" and g.pi:
        topic, frame = topic[1:], m.stranded_frame_words
    if topic and g.tm:
        topic = [topic[0] + "[+WA]"] + topic[1:]

    i_bar = i + m.negation + verb + frame
    if g.hip:
        i_bar, topic = i_bar[::-1], topic[::-1]

    # The topic and the subject may be silent, unless they are the wh item.
    topics = [topic, []] if topic and m.topic != m.wh and g.nt else [topic]
    subjects = [m.subject_words]
    if m.topic != "S" and m.wh != "S" and g.ns:
        subjects.append([])

    sentences = []
    for subject in subjects:
        ip = i_bar + subject if g.sp else subject + i_bar
        c_bar = ip + c if c and g.hcp else c + ip
        for topic in topics:
            sentences.append(" ".join([m.force] + topic + c_bar))
    return sentences
