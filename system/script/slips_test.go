package script

import (
	"fmt"
	"slices"
	"testing"
)

func TestSlipsAreRefused(t *testing.T) {
	const generate = "def generate(g, i):\n"
	for _, c := range [][2]string{
		{generate + "    if g.comp:\n        i = 'a'\n\ti += 'b'\n    return i", "t.star:7:2: … tabs and spaces"},
		{generate + "\tif g.comp:\n\t\treturn 'a'\n        else:\n\t\treturn 'b'", "t.star:7:9: … tabs and spaces"},
		{`parameters = {"wh": ["insitu", "single"]}`, `a dict … parameter("wh", ["insitu", "single", "multiple"])`},
		{"def legal(g): return g.comp\ndef legal(g): return g.spec", "t.star:5:1: legal is defined again"},
		{generate + " return str(g.comp in [True])", "t.star:5: … never equals True"},
		{generate + " return str(True not in (g.comp, g.spec))", "never equals True"},
		{generate + " return str((g.comp, g.spec) in [(True, False)])", "never equals True"},
		{generate + " return str(g.comp in set(['1']))", `never equals the text "1"`},
		{generate + " return {True: 'a', False: 'b'}.get(g.comp)", "never equals"},
		{generate + " return {'1': 'a'}.get(g['comp'], 'b')", "never equals the text"},
		{generate + " return str(g.comp == '1')", `t.star:5: … never equals the text "1"`},
		{generate + " a, b = g.comp, i\n return str('final' != a)", `never equals the text "final"`},
		{"def generate(grammar, i): return str(grammar[parameters[0]] == i)", `never equals the text "x"`},
		{generate + " return str(g.comp == 2)", "t.star:5: … comp is only ever 0 or 1"},
		{generate + " return 'a  b' if g.comp else 'a b'\ndef frequency(i, o): return len(o)", "are 3 and 4"},
		{"\x00\nlegal = lambda g: g.comp", "t.star:4: this line has a NUL"},
		{`inputs = ["é", "e\u0301"]`, `both labelled "é"`},
	} {
		_, err := Read(t.Context(), "t.star", []byte(preamble+c[0]), Options{})
		checkError(t, c[0], err, c[1])
	}
	_, err := Read(t.Context(), "t.star", []byte(preamble+"x = guard * 2"), Options{})
	checkError(t, "a name like a hidden one", err, "undefined: guard\n")
	const lost = "parameters = ['a']\ninputs = {'x': 1}\ndef generate(g, i): return i"
	_, err = Read(t.Context(), "t.star", []byte(lost), Options{})
	checkError(t, lost, err, "inputs is a dict")
}

func TestWhatResemblesASlipIsRead(t *testing.T) {
	const generate = "inputs = ['x']\ndef generate(g, i):\n"
	for _, c := range [][2]string{
		{"def f():\n\treturn [\n   'a']\n" + generate + "    '''\n\ttext'''\n    return f()", `["a"]`},
		{generate + " return [str(w == 'S' or w in ['V']) for w in ('S', 1)]", `["False" "True"]`},
		{generate + " return str(g.comp in (1, 'any')) + str(g.comp not in [1])", `["FalseTrue" "TrueFalse"]`},
		{generate + " return {1: 'a'}.get(g.comp, 'b')", `["a" "b"]`},
		{generate + " n = g.comp\n n += g.spec\n return str(n == 2)", `["False" "True"]`},
		{generate + ` return "é  V " if g.comp else "e\u0301\tV"`, `["é V"]`},
		{generate + " return 'a  b'\ndef frequency(i, o): return {'a  b': 1}[o]", `["a b"]`},
		{"inputs = {'x': 'a'}\ndef generate(g, i): return inputs[i]", `["a"]`},
		{
			generate + " kids = []\n node = struct(n = 1, kids = kids)\n" +
				" kids.append(struct(up = node))\n return str(node)",
			`["struct(kids = ..., n = 1)"]`,
		},
		{
			generate + " both = struct(a = 1) + struct(b = (2,))\n return {both: str(both)}[struct(b = (2,), a = 1)]",
			`["struct(a = 1, b = (2,))"]`,
		},
	} {
		definition, err := Read(t.Context(), "t.star", []byte(preamble+c[0]), Options{})
		if err != nil {
			t.Errorf("%s\ngave: %v", c[0], err)
			continue
		}
		var outputs []string
		for _, m := range definition.Mappings {
			outputs = append(outputs, m.Output)
		}
		slices.Sort(outputs)
		if got := fmt.Sprintf("%q", slices.Compact(outputs)); got != c[1] {
			t.Errorf("%s\ngave: %s\nwant: %s", c[0], got, c[1])
		}
	}
}

func TestANameTakesTrueOnlyWhereThatMeansYes(t *testing.T) {
	const script = `parameters = [parameter("v2", %s)]
inputs = ["x"]
names = {"german": {"v2": True}}
def generate(g, i): return str(g.v2)`
	for _, values := range []string{"None", `["no", "yes"]`} {
		sys, err := compile(t, fmt.Sprintf(script, values), Options{})
		if err != nil || sys.Names()["german"] != 1 {
			t.Errorf("with %s, True is not the value 1 (%v)", values, err)
		}
	}
	for _, values := range []string{`["yes", "no"]`, `["final", "initial"]`} {
		_, err := Read(t.Context(), "t.star", fmt.Appendf(nil, script, values), Options{})
		checkError(t, values, err, `v2 has no value "True"`)
	}
}
