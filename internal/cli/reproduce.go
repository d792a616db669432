package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/internal/outdir"
	"github.com/paramlearn/paramlearn/internal/paper"
)

func newReproduce() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "reproduce",
		Short: "Reproduce Prickett et al. (2019)",
		Long: `Run the simulations of Prickett et al. (2019), and test each claim of the paper.

The folder gets report.html, Table 1, and Figures 1 to 5 as SVG, PNG and PDF with
their data as CSV. Running it again changes nothing, and no other file is overwritten.`,
		Example: `  paramlearn reproduce
  paramlearn reproduce --out cls55`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			claims, files, err := paper.Reproduce(cmd.Context())
			if err != nil {
				return err
			}
			if err := outdir.Add(out, files); err != nil {
				return err
			}
			for _, claim := range claims {
				fmt.Fprintf(cmd.OutOrStdout(), "%-9s%s\n%9s%s\n", claim.Verdict(), claim.Said, "", claim.Measured)
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "\nWrote", filepath.Join(out, "report.html"))
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "reproduction", "the `folder` to write")
	_ = cmd.MarkFlagDirname("out") // fails only for a flag that is missing
	return cmd
}
