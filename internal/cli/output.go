package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/internal/tabular"
)

// A format is the value of --format.
type format string

const (
	formatText format = "text"
	formatCSV  format = "csv"
)

// addFormatFlag adds --format. Once flags are parsed, *result is formatText or formatCSV.
func addFormatFlag(cmd *cobra.Command, initial format) *format {
	cmd.Flags().Var(&initial, "format", "how to print tables")
	_ = cmd.RegisterFlagCompletionFunc("format", // fails only for a flag that is missing
		cobra.FixedCompletions([]string{string(formatText), string(formatCSV)}, cobra.ShellCompDirectiveNoFileComp))
	return &initial
}

func (f *format) String() string { return string(*f) }

func (*format) Type() string { return "text|csv" }

func (f *format) Set(value string) error {
	if format(value) != formatText && format(value) != formatCSV {
		return errors.New("choose text or csv")
	}
	*f = format(value)
	return nil
}

func (f *format) print(out io.Writer, table tabular.Table) error {
	if *f == formatCSV {
		return table.WriteCSV(out)
	}
	return table.WriteText(out)
}
