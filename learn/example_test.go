package learn_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/paramlearn/paramlearn/learn"
	"github.com/paramlearn/paramlearn/system"
	"github.com/paramlearn/paramlearn/system/load"
)

// Drive one learner by hand. Five of the eight grammars say SVO here, and four of
// them have v2, so at a rate of .1 its probability moves a tenth of the way to .8.
func ExampleParse() {
	sys, err := load.System(context.Background(), "cls3", load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	algorithm, err := learn.Parse("edl:rate=0.1")
	if err != nil {
		log.Fatal(err)
	}
	child, err := algorithm.New(sys)
	if err != nil {
		log.Fatal(err)
	}
	child.Reset(rand.New(rand.NewPCG(1, 2)))

	svo, _ := sys.Find(slices.Index(sys.Inputs(), "{S{OV}}"), "SVO")
	if err := child.Learn([]system.Datum{svo}); err != nil {
		log.Fatal(err)
	}
	prior := make([]float64, len(sys.Parameters()))
	child.Belief().Prior(prior)
	fmt.Printf("%s %.2f\n", sys.Parameters(), prior)
	// Output: [comp spec v2] [0.51 0.49 0.53]
}
