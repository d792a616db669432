package corpus_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/paramlearn/paramlearn/corpus"
	"github.com/paramlearn/paramlearn/system/load"
)

func ExampleRead() {
	gw3, err := load.System(context.Background(), "gw3", load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	const table = "output,count\nS V O,40\nS V,12\nS V O,3\nAdv S Vv,1\n"
	c, err := corpus.Read("counts.csv", strings.NewReader(table), gw3, corpus.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for i, d := range c.Data {
		fmt.Println(gw3.Output(d), c.Counts[i])
	}
	for _, row := range c.Unmatched {
		fmt.Printf("line %d may mean %s\n", row.Line, gw3.Output(row.Nearest))
	}
	// Output:
	// S V 12
	// S V O 43
	// line 5 may mean Adv S V
}
