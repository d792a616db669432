package load_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/paramlearn/paramlearn/system/load"
)

func ExampleSystem() {
	sys, err := load.System(context.Background(), "cls3", load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sys.Parameters(), sys.Legal().Count())
	// Output: [comp spec v2] 8
}

// The path "-" reads a script or a table from any reader.
func ExampleSystem_reader() {
	const table = `head_first,input,output
0,transitive,S O V
1,transitive,S V O
`
	sys, err := load.System(context.Background(), "-", load.Options{Stdin: strings.NewReader(table)})
	if err != nil {
		log.Fatal(err)
	}
	g, err := sys.Grammar("g1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sys.Output(sys.Language(g)[0]))
	// Output: S V O
}
