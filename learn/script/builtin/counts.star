# A Beta count for each value (after Pearl 2011).
#
# "When unbiased probabilistic learning is not enough", Language Acquisition 18,
# 87-120. A value's probability is its share of its parameter's counts. A datum
# adds one count to each parameter whose posterior differs from its prior,
# divided among the values by that posterior.

settings = {
    "prior": 1.0,  # the count that each value starts with
    "unambiguous": False,  # count only the values that a datum forces
    "likelihood": "generate",  # generate, uniform or parse, as for edl
}

def start(c):
    if c.settings.prior <= 0:
        fail("prior must be above 0")
    for name in c.parameters:
        c.memory[name] = c.settings.prior * len(c.values[name])  # the total of its counts

def learn(c, d):
    if c.settings.unambiguous:
        for name, value in d.forces.items():
            c.memory[name] += 1
            c.move(name, value, 1 / c.memory[name])
        return

    # One count is added, given as c.p[name] is. Each probability is then the mean of all its counts.
    q, e, p, totals = c.posterior(d, likelihood = c.settings.likelihood), c.prior(), c.p, c.memory
    for name in c.parameters:
        shares = q[name]
        if shares == e[name]:
            continue
        totals[name] += 1
        step, old = 1 / totals[name], p[name]
        if type(old) == "list":
            p[name] = [x + (share - x) * step for x, share in zip(old, shares)]
        else:
            p[name] = old + (shares - old) * step
