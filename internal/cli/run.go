package cli

import (
	"bytes"
	"errors"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/corpus"
	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/internal/outdir"
	"github.com/paramlearn/paramlearn/internal/settings"
	"github.com/paramlearn/paramlearn/system/load"
)

func newRun() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "run SYSTEM",
		Short:   "Run learners on target languages",
		Example: "  paramlearn run cls3",
		Args:    oneSystem,
	}
	addSettingFlags(cmd, "out", "jobs")
	addFormatFlag(cmd, formatText)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args[0])
		if _, misuse := errors.AsType[settings.Error](err); misuse {
			return usage(err)
		}
		return err
	}
	return cmd
}

func run(cmd *cobra.Command, name string) error {
	s, err := flagSettings(cmd)
	if err != nil {
		return err
	}
	sys, _, err := loadSystem(cmd, name, load.Options{Inputs: s.Text("inputs"), Parameters: s.List("parameters"), Jobs: s.Int("jobs")})
	if err != nil {
		return err
	}
	flags := corpusFlags{path: s.Text("corpus"), options: corpus.Options{Count: s.Text("count"), Columns: s.List("columns")}, unmatched: s.Text("unmatched")}
	attested, err := flags.read(cmd, sys)
	if err != nil {
		return err
	}
	var heard *experiment.Corpus
	if attested != nil {
		heard = &experiment.Corpus{Data: attested.Data, Counts: attested.Counts}
	}
	plan, _, err := s.Plan(sys, heard)
	if err != nil {
		return err
	}
	var runs, curves, trace, total bytes.Buffer
	tables, summary := experiment.NewTables(plan, &runs, &curves, &trace), experiment.NewSummary(plan)
	err = experiment.Execute(cmd.Context(), plan, plan.Spans(1), experiment.Options{Jobs: s.Int("jobs")}, func(b *experiment.Batch) error {
		if summary.Add(b); !s.Given("out") {
			return nil
		}
		return tables.Add(b)
	})
	if err = errors.Join(s.Locate(err), tables.Flush(), summary.WriteCSV(&total)); err != nil {
		return err
	}
	if s.Given("out") {
		files := outdir.Files{"summary.csv": total.Bytes(), "runs.csv": runs.Bytes(), "curves.csv": curves.Bytes()}
		if plan.Trace {
			files["trace.csv"] = trace.Bytes()
		}
		if err := outdir.Add(s.Text("out"), files); err != nil {
			return err
		}
		if err := writeReport(cmd, s.Text("out")); err != nil {
			return err
		}
	}
	_, err = total.WriteTo(cmd.OutOrStdout())
	return err
}
