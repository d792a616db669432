// Command newlearner compares a learner of its own with two built-in ones, on
// noisy input, and writes the standard tables to the folder that it is given.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/system/load"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: newlearner FOLDER")
	}
	if err := compare(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func compare(ctx context.Context, dir string) error {
	sys, err := load.System(ctx, "cls3", load.Options{})
	if err != nil {
		return err
	}
	condition := experiment.DefaultCondition()
	condition.Noise = 0.1
	plan := &experiment.Plan{System: sys, Conditions: []experiment.Condition{condition}, Runs: 50}
	if plan.Targets, err = sys.Targets("all", condition.Seed); err != nil {
		return err
	}
	if plan.Learners, err = experiment.Learners("guess", "edl"); err != nil {
		return err
	}
	plan.Learners = append(plan.Learners, experiment.Learner{Label: "patient", Algorithm: patient{failures: 3}})

	summary, err := experiment.Save(ctx, plan, dir, experiment.Options{})
	if err != nil {
		return err
	}
	for _, tally := range summary.Rows {
		fmt.Printf("%-8s %.2f correct\n", plan.Learners[tally.Learner].Label, tally.Correct().Value)
	}
	return nil
}
