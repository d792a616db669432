package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/internal/prose"
	"github.com/paramlearn/paramlearn/internal/settings"
	"github.com/paramlearn/paramlearn/learn"
)

func newRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run SYSTEM|FILE.toml",
		Short: "Run learners on target languages",
		Long: `Run each learner on each target language, and print how often and how soon it
learns that language. With --out, also write every run, the learning curves and
a report. If that is interrupted, the same command goes on from where it was.

SYSTEM is a built-in name, a Starlark script, a table, or - for standard input.
An experiment file has a key system and one for any flag, and there a list
sweeps a setting. Flags override the file.

Learners, with their settings and defaults:
` + learnerHelp(),
		Example: `  paramlearn run cls3
  paramlearn run cls3 --learner edl --target g011 --steps 5
  paramlearn run colag --learner npl,edl:rate=0.1 --target english,japanese --noise 0.05
  paramlearn run mine.star --corpus speech.csv
  paramlearn run study.toml --dry-run
  paramlearn run study.toml --out results`,
		Args: oneSystem,
		RunE: withSettings(run),
	}
	addResultFlags(cmd)
	addSettingFlags(cmd, "out", "no-report", "dry-run", "shard", "steps", "jobs")
	addFormatFlag(cmd, formatText)
	return cmd
}

func learnerHelp() string {
	var lines []string
	for _, l := range learn.Builtins() {
		lines = append(lines, fmt.Sprintf("  %-7s %s\n%10s%s", l.Name, l.About, "", strings.Join(l.Settings, " ")))
	}
	return strings.Join(lines, "\n")
}

func run(cmd *cobra.Command, argument string) error {
	s, err := readSettings(cmd, argument)
	if err != nil {
		return err
	}
	if err := checkRunFlags(cmd, s); err != nil {
		return err
	}
	st, err := loadStudy(cmd, s)
	switch {
	case err != nil:
		return err
	case s.On("dry-run"):
		return s.Locate(st.printCost())
	case s.Given("steps"):
		return s.Locate(st.printSteps())
	case !s.Given("out"):
		return s.Locate(st.runInMemory())
	}
	folder, err := st.open()
	if err != nil {
		return err
	}
	shard, of := s.Shard()
	if of == 0 {
		return st.finish(folder)
	}
	bar := newProgressBar(cmd, "Running")
	err = folder.RunShard(cmd.Context(), shard, of, experiment.Options{Jobs: st.jobs(), Progress: bar.update})
	if bar.close(); err != nil {
		return st.resumable(err)
	}
	st.say("Shard %d/%d is done. When all are, join them with: paramlearn merge %s", shard, of, prose.ShellWord(s.Text("out")))
	return nil
}

// checkRunFlags refuses a flag that would do nothing.
func checkRunFlags(cmd *cobra.Command, s settings.Settings) error {
	switch asFlag := cmd.Flags().Changed; {
	case s.On("dry-run"):
	case s.Given("steps") && (asFlag("out") || asFlag("shard")):
		return s.Fault("steps", "only prints; leave out --out and --shard, and use --trace --every 1 to write each update to a file")
	case s.Given("shard") && !s.Given("out"):
		return s.Fault("shard", "needs --out, the folder that all the shards share")
	case s.On("trace") && asFlag("trace") && !s.Given("out"):
		return s.Fault("trace", "writes trace.csv, and so needs --out; to print one run, use --steps")
	}
	return nil
}

func (st *study) runInMemory() error {
	summary, bar := experiment.NewSummary(st.Plan), newProgressBar(st.cmd, "Running")
	options := experiment.Options{Jobs: st.jobs(), Progress: bar.update, NoCurves: true}
	st.Plan.Trace = false // nothing would show it
	err := experiment.Execute(st.cmd.Context(), st.Plan, st.Plan.Spans(1), options, func(b *experiment.Batch) error {
		summary.Add(b)
		return nil
	})
	if bar.close(); err != nil {
		return err
	}
	if err := st.print(st.describe(summary)); err != nil || st.format() == formatCSV {
		return err
	}
	st.say("\nAdd --out DIR for every run, the learning curves and a report.")
	return nil
}

func (st *study) format() format { return format(st.settings.Text("format")) }
