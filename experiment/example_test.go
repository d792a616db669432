package experiment_test

import (
	"context"
	"fmt"
	"log"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/system/load"
)

// This is "paramlearn run cls3 --learner npl,edl --runs 10 --updates 200".
func ExampleRun() {
	ctx := context.Background()
	sys, err := load.System(ctx, "cls3", load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	condition := experiment.DefaultCondition()
	condition.Updates = 200
	plan := &experiment.Plan{System: sys, Conditions: []experiment.Condition{condition}, Runs: 10}
	if plan.Learners, err = experiment.Learners("npl", "edl"); err != nil {
		log.Fatal(err)
	}
	if plan.Targets, err = sys.Targets("all", condition.Seed); err != nil {
		log.Fatal(err)
	}

	results, err := experiment.Run(ctx, plan, experiment.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, tally := range results.Summary.Rows {
		fmt.Printf("%s: %d runs, accuracy %.3f\n", plan.Learners[tally.Learner].Label, tally.Runs, tally.Accuracy())
	}
	// Output:
	// npl: 80 runs, accuracy 0.707
	// edl: 80 runs, accuracy 0.993
}
