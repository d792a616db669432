package analysis_test

import (
	"context"
	"fmt"
	"log"

	"github.com/paramlearn/paramlearn/analysis"
	"github.com/paramlearn/paramlearn/system"
	"github.com/paramlearn/paramlearn/system/load"
)

func ExampleAnalyze() {
	ctx := context.Background()
	gw3, err := load.System(ctx, "gw3", load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	report, err := analysis.Analyze(ctx, gw3, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, chain := range report.Chains {
		if chain.Failure > 0 {
			fmt.Printf("the TLA misses %s %.0f%% of the time\n", gw3.Label(chain.Target), 100*chain.Failure)
		}
	}
	// Output:
	// the TLA misses g000 30% of the time
	// the TLA misses g010 37% of the time
	// the TLA misses g100 33% of the time
}

func ExampleExplain() {
	cls3, err := load.System(context.Background(), "cls3", load.Options{Inputs: "hidden"})
	if err != nil {
		log.Fatal(err)
	}
	svo, _ := cls3.Find(0, "SVO")
	e, err := analysis.Explain(cls3, svo, cls3.NewProduct(), system.Parse, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %.1f\n", cls3.Parameters(), e.Posterior)
	// Output: [comp spec v2] [0.6 0.4 0.8]
}
