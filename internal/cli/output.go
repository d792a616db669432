package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/internal/prose"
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
	f := new(format)
	addChoiceFlag(cmd, f, "format", initial, "how to print tables", formatText, formatCSV)
	return f
}

func (f *format) print(out io.Writer, table tabular.Table) error {
	if *f == formatCSV {
		return table.WriteCSV(out)
	}
	return table.WriteText(out)
}

// addChoiceFlag adds a flag that takes, and completes, one of a few words.
func addChoiceFlag[T ~string](cmd *cobra.Command, value *T, name string, initial T, help string, choices ...T) {
	*value = initial
	flag := choiceFlag[T]{value: value}
	for _, choice := range choices {
		flag.words = append(flag.words, string(choice))
	}
	cmd.Flags().Var(flag, name, help)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.words, cobra.ShellCompDirectiveNoFileComp)) // fails only for a flag that is missing
}

type choiceFlag[T ~string] struct {
	value *T
	words []string
}

func (c choiceFlag[T]) String() string { return string(*c.value) }

// Type spells out a pair; a longer list would crowd the help.
func (c choiceFlag[T]) Type() string {
	if len(c.words) > 2 {
		return "word"
	}
	return strings.Join(c.words, "|")
}

func (c choiceFlag[T]) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return errors.New("choose " + prose.Or(c.words))
	}
	*c.value = T(word)
	return nil
}
