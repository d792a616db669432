package corpus_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/paramlearn/paramlearn/corpus"
	"github.com/paramlearn/paramlearn/internal/systemtest"
	"github.com/paramlearn/paramlearn/system"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("PARAMLEARN_CACHE", "off")
	m.Run()
}

func toy(tb testing.TB, hidden bool) *system.System {
	def := &system.Definition{Parameters: []string{"p"}, Inputs: []string{"plain", "topic", "mute"}, HideInputs: hidden}
	for input, outputs := range [][]string{{"S V O", "S O V", "café V", "a b"}, {"S V O", "O V S", "-wa"}} {
		for _, output := range outputs {
			def.Mappings = append(def.Mappings,
				system.Mapping{Input: input, Output: output, Grammars: []system.Partial{{}}})
		}
	}
	return systemtest.Compile(tb, def).System
}

func describe(sys *system.System, c *corpus.Corpus) string {
	var parts []string
	for i, d := range c.Data {
		parts = append(parts, fmt.Sprintf("%s/%s=%g", sys.Input(d), sys.Output(d), c.Counts[i]))
	}
	for _, row := range c.Unmatched {
		parts = append(parts, fmt.Sprintf("%d:%s/%s=%g~%s/%s",
			row.Line, row.Input, row.Output, row.Count, sys.Input(row.Nearest), sys.Output(row.Nearest)))
	}
	return strings.Join(parts, "; ")
}

var tables = []struct {
	name, text     string
	hidden         bool
	count, columns string
	want, fault    string
}{
	{name: "repeats add up", text: "output,count\nO V S,2\nS O V,1.5\nO V S,3\n-wa,0\nx,0\n",
		want: "plain/S O V=1.5; topic/O V S=5"},
	{name: "one a row", text: "output\nS O V\nS O V\n", want: "plain/S O V=2"},
	{name: "R's table()", text: `"","output","Freq"` + "\n" + `"1","S O V",4`, want: "plain/S O V=4"},
	{name: "count before frequency", text: "output,frequency,count\nS O V,0.5,4\n", want: "plain/S O V=4"},
	{name: "occurrences", text: "output,Occurrences\nS O V,412\n", want: "plain/S O V=412"},
	{name: "a name of two words", text: "output,token.count\nS O V,412\n", want: "plain/S O V=412"},
	{name: "two plain names", text: "output,occurrences,token count\nS O V,4,2\n", fault: `the column "occurrences"`},
	{name: "n may be a count", text: "n,output\n7,S O V\n", fault: `the column "n" holds numbers`},
	{name: "mostly numbers", text: "output,Adam\nS O V,\nS O V,?\nO V S,1 200\n-wa,.5\n", fault: `the column "Adam"`},
	{name: "numbers with no header", text: "S O V,3\n", columns: "output,n", fault: `the column "n"`},
	{name: "no counts", text: "n,output,count\n7,S O V,3\n", count: corpus.NoCount, want: "plain/S O V=1"},
	{name: "numbers beside counts", text: "n,output,count\n7,S O V,3\n", want: "plain/S O V=3"},
	{name: "plainly not counts", text: ",Utterance ID,p,n,note,output\n5,7,0,1,2nd,S O V\n", want: "plain/S O V=1"},
	{name: "0.1.0 ignores", text: "output,occurrences\nS O V,4\n", count: corpus.FirstCount, want: "plain/S O V=1"},
	{name: "0.1.0 reads", text: "output,n,freq\nS O V,2,4\n", count: corpus.FirstCount, want: "plain/S O V=4"},
	{name: "R's missing value", text: `"output"` + "\nNA\n", fault: "line 2, column 1: NA with no quotes"},
	{name: "named counts", text: "Output;count;Adam\nS O V;1;7\n", count: "adam", want: "plain/S O V=7"},
	{name: "given or inferred input", text: "input,output\ntopic,S V O\n,S O V\n",
		want: "plain/S O V=1; topic/S V O=1"},
	{name: "hidden inputs", text: "input,output\nother,S V O\n", hidden: true, want: "/S V O=1"},
	{name: "spaces and accents", text: "output\nS  O\u00a0V\ncafe\u0301 V\n", want: "plain/S O V=1; plain/café V=1"},
	{name: "spellings add up", text: "output\na   b\na b\n", want: "plain/a b=2"},
	{name: "guarded text", text: "output\n'-wa\n", want: "topic/-wa=1"},
	{name: "joined columns", text: "7\tS\tO V\t4\n", columns: "id,output,output,count", want: "plain/S O V=4"},
	{
		name: "unmatched", text: "input,output\nplain,S O V\ntopic,O V Z\n\ntopik,S V O\n,cafe V\nmute,O V S\n",
		want: "plain/S O V=1; 3:topic/O V Z=1~topic/O V S; 5:topik/S V O=1~topic/S V O; 6:/cafe V=1~plain/café V; " +
			"7:mute/O V S=1~topic/O V S",
	},
	{name: "several inputs fit", text: "output\nS V O\n",
		fault: `line 2: "S V O" fits 2 data ("S V O" for "plain", "S V O" for "topic"); say which`},
	{name: "none fits", text: "output\nS O W\n",
		fault: `none of the rows: line 2 has "S O W", and the nearest datum is "S O V" for "plain"`},
	{name: "no rows", text: "output,count\n", fault: "the corpus is empty"},
	{name: "no header", text: "S O V,3\n", fault: "name its columns"},
	{name: "another header", text: "Sentence,Freq\nS O V,3\n", fault: `Rename the column of sentences "output"`},
	{name: "header and columns", text: "output\nS O V\n", columns: "output", fault: "do not name its columns"},
	{name: "too few names", text: "S O V,3\n", columns: "output", fault: "line 1: the row has 2 cells, but"},
	{name: "no output named", text: "S O V\n", columns: "text", fault: `no column is named "output"`},
	{name: "misspelt counts", text: "output,freq\nS O V,3\n", count: "frq", fault: `did you mean "freq"?`},
	{name: "two outputs", text: "output,output\nS,O V\n", fault: "line 1, column 2"},
	{name: "two counts", text: "output,count,Count\nS O V,1,2\n", fault: `column 3: "Count" already names column 2`},
	{name: "negative count", text: "output,count\nS O V,-1\n", fault: "line 2, column 2: the count is -1"},
	{name: "missing count", text: "output,count\nS O V,NA\n", fault: "line 2, column 2"},
	{name: "short row", text: "output,count\nS O V,1\nO V S\n", fault: "line 3"},
}

func options(count, columns string) corpus.Options {
	return corpus.Options{Count: count, Columns: strings.FieldsFunc(columns, func(r rune) bool { return r == ',' })}
}

func TestRead(t *testing.T) {
	for _, table := range tables {
		t.Run(table.name, func(t *testing.T) {
			sys := toy(t, table.hidden)
			c, err := corpus.Read("c.csv", strings.NewReader(table.text), sys, options(table.count, table.columns))
			switch {
			case err != nil && (table.fault == "" || !strings.Contains(err.Error(), table.fault)):
				t.Errorf("error %v, want %s%s", err, table.want, table.fault)
			case err == nil && describe(sys, c) != table.want:
				t.Errorf("got %s, want %s%s", describe(sys, c), table.want, table.fault)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	for _, table := range tables {
		f.Add(table.text, table.count, table.columns, table.hidden)
	}
	systems := map[bool]*system.System{false: toy(f, false), true: toy(f, true)}
	f.Fuzz(func(t *testing.T, text, count, columns string, hidden bool) {
		sys := systems[hidden]
		c, err := corpus.Read("c.csv", strings.NewReader(text), sys, options(count, columns))
		if err != nil {
			return
		}
		distinct := len(slices.Compact(slices.Clone(c.Data)))
		if distinct == 0 || distinct != len(c.Counts) || !slices.IsSorted(c.Data) || !(slices.Min(c.Counts) > 0) ||
			c.UnmatchedTypes > len(c.Unmatched) {
			t.Errorf("a broken corpus: %s", describe(sys, c))
		}
	})
}
