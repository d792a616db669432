package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/internal/page"
	"github.com/paramlearn/paramlearn/internal/report"
	"github.com/paramlearn/paramlearn/internal/results"
)

func newReport() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Redraw the report and figures of a results folder",
		Long: `Redraw what run --out drew, from the result files alone: report.html, the
figures as SVG, PNG and PDF, and summary.tex. An earlier report is replaced, and
the results are left as they are.`,
		Example: `  paramlearn run cls3 --trace --out results
  paramlearn report results`,
		Args:              oneArgument("the --out folder of a finished run"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return writeReport(cmd, args[0])
		},
	}
}

// writeReport draws the results in dir, and says where to look.
func writeReport(cmd *cobra.Command, dir string) error {
	files, err := report.Render(cmd.Context(), dir)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, results.ReportFile)
	earlier, _ := os.ReadFile(path) // with none of ours, files of these names may be the user's
	if err := results.Redraw(cmd.Context(), dir, files, page.Wrote(earlier)); err != nil {
		return err
	}
	fmt.Fprintln(cmd.ErrOrStderr(), "Wrote", path)
	return nil
}
