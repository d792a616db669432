package system_test

import (
	"context"
	"fmt"
	"log"

	"github.com/paramlearn/paramlearn/system"
)

// headedness has two parameters, either of which puts the verb before the object.
func headedness() *system.System {
	const headFirst, v2 = 0, 1
	var every system.Partial
	sys, err := system.Compile(context.Background(), &system.Definition{
		Parameters: []string{"head_first", "v2"},
		Inputs:     []string{"transitive"},
		Mappings: []system.Mapping{
			{Output: "S V O", Grammars: []system.Partial{every.With(headFirst, 1), every.With(v2, 1)}},
			{Output: "S O V", Grammars: []system.Partial{every.With(headFirst, 0).With(v2, 0)}},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	return sys
}

// Define a system in Go, list its languages, and weigh an ambiguous sentence.
func Example() {
	sys := headedness()
	for g := range sys.Legal().Members() {
		for _, d := range sys.Language(g) {
			fmt.Println(sys.Label(g), sys.Output(d))
		}
	}

	likelihood, err := sys.Likelihood(system.Generate, 0)
	if err != nil {
		log.Fatal(err)
	}
	svo, _ := sys.Find(0, "S V O")
	credit, err := sys.NewProduct().Credit(likelihood, svo)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range credit {
		fmt.Printf("%s %+.3f\n", sys.Parameters()[c.Parameter], c.Amount)
	}
	// Unordered output:
	// g00 S O V
	// g01 S V O
	// g10 S V O
	// g11 S V O
	// head_first +0.167
	// v2 +0.167
}
