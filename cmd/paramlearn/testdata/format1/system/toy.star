parameters = ["comp", "v2"]
inputs = ["main", "embedded"]
names = {"german": {"v2": 1}}

def generate(g, input):
    return "SVO" if g.comp or (g.v2 and input == "main") else "SOV"
