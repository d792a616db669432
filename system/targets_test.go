package system_test

import (
	"strings"
	"testing"

	"github.com/paramlearn/paramlearn/system"
)

func TestTargets(t *testing.T) {
	// c has no effect, and a with b is banned.
	s := must(system.Compile(t.Context(), &system.Definition{
		Parameters: []string{"a", "b", "c"},
		Legal:      [][]system.Partial{{value(0, 0), value(1, 0)}},
		Inputs:     []string{"i"},
		Mappings: []system.Mapping{
			{Output: "x", Grammars: []system.Partial{value(0, 1)}},
			{Output: "y", Grammars: []system.Partial{value(1, 1)}},
			{Output: "z", Grammars: []system.Partial{{}}},
		},
		Names: map[string]system.Grammar{"english": 0b001},
	}))
	for list, want := range map[string]string{
		"all":                 "g000 g001 g010 g011 g100 g101",
		"distinct":            "g000 g010 g100",
		"g011, 001,english":   "g011 g001 g100",
		"id:3,g011":           "g011",
		"a=0:c=1":             "g001 g011",
		"g01":                 "it has 2 digits, but a label has one for each of the 3 parameters (a b c)",
		"611":                 "write id:611",
		"id:8":                "from 0 to 7",
		"g110":                "not a legal grammar; one of the nearest that is legal is g010",
		"englsh":              `did you mean "english"?`,
		"distnct":             `did you mean "distinct"?`,
		"g0":                  "it has 1 digit,",
		"a=1:b=1":             "no legal grammar has those values",
		"a=2":                 "use 0 or 1",
		"a=1:a=0":             "given twice",
		"random:7":            "from 1 to 6",
		"random:6,distinct,x": `target "x"`,
	} {
		targets, err := s.Targets(list, 1)
		var labels []string
		for _, g := range targets {
			labels = append(labels, s.Label(g))
		}
		if got := strings.Join(labels, " "); err == nil && got != want ||
			err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %q, %v; want %s", list, got, err, want)
		}
	}
	if _, err := s.Grammar("distnct"); err == nil || strings.Contains(err.Error(), "distinct") {
		t.Errorf("for one grammar, got %v", err)
	}
	if got := must(s.Targets("random:6", 1)); len(got) != 6 {
		t.Errorf("random:6 gave %v", got)
	}
}
