package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/internal/spell"
	"github.com/paramlearn/paramlearn/internal/tabular"
	"github.com/paramlearn/paramlearn/system/builtin"
)

func newSystems() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "systems [NAME]",
		Short: "List the built-in systems, or print one's script",
		Long: `List the built-in systems. With a name, print that system's script, which you
can save, change and give to any command in place of the name.`,
		Example: `  paramlearn systems
  paramlearn systems colag > mine.star`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSystem,
	}
	format := addFormatFlag(cmd, formatText)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 {
			source, ok := builtin.Source(args[0])
			if !ok {
				return usage(fmt.Errorf("there is no built-in system %q; %s", args[0], spell.Hint(args[0], builtin.Names())))
			}
			_, err := cmd.OutOrStdout().Write(source)
			return err
		}
		list := tabular.Table{Header: []string{"name", "description"}}
		for _, name := range builtin.Names() {
			list.Rows = append(list.Rows, []tabular.Cell{tabular.Text(name), tabular.Text(builtin.Description(name))})
		}
		return format.print(cmd.OutOrStdout(), list)
	}
	return cmd
}
