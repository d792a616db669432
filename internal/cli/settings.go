package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/paramlearn/paramlearn/internal/settings"
	"github.com/paramlearn/paramlearn/learn"
)

// addSettingFlags adds a flag for each setting that changes results, and for some others.
func addSettingFlags(cmd *cobra.Command, others ...string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	add := func(d settings.Definition) {
		initial := d.Default
		if initial == "0" {
			initial = "" // help shows no default for what is off
		}
		switch d.Kind {
		case settings.Switch:
			flags.Bool(d.Name, false, d.Usage)
		case settings.List:
			flags.StringArray(d.Name, nil, d.Usage)
		default:
			flags.String(d.Name, "", d.Usage)
		}
		if initial != "" && d.Kind != settings.Switch {
			flags.Lookup(d.Name).Usage += " (default: " + initial + ")"
		}
		_ = cmd.RegisterFlagCompletionFunc(d.Name, completeSetting(d)) // fails only for a flag that is missing
	}
	for _, d := range settings.Definitions() {
		if d.Usage != "" && (d.Role == settings.Results || slices.Contains(others, d.Name)) {
			add(d)
		}
	}
	addSystemFlags(cmd)
	addCorpusFlags(cmd)
}

func completeSetting(d settings.Definition) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		switch d.Name {
		case "out":
			return nil, cobra.ShellCompDirectiveFilterDirs
		case "learner":
			return completeLearner(typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		}
		return d.Choices, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeLearner offers names for the last learner in a list, or after a colon its settings.
func completeLearner(typed string) (offers []cobra.Completion) {
	kept := typed[:strings.LastIndexAny(typed, ",:")+1]
	name, _, named := strings.Cut(typed[strings.LastIndex(typed, ",")+1:], ":")
	for _, l := range learn.Builtins() {
		if !named {
			offers = append(offers, cobra.CompletionWithDesc(kept+l.Name, l.About))
		} else if l.Name == name {
			for _, setting := range l.Settings {
				key, initial, _ := strings.Cut(setting, "=")
				offers = append(offers, cobra.CompletionWithDesc(kept+key+"=", "default "+initial))
			}
		}
	}
	return offers
}

// flagSettings returns the settings that were given as flags.
func flagSettings(cmd *cobra.Command) (settings.Settings, error) {
	given := settings.Settings{}
	for _, d := range settings.Definitions() {
		if !cmd.Flags().Changed(d.Name) {
			continue
		}
		value := cmd.Flags().Lookup(d.Name).Value
		texts := []string{value.String()}
		if list, ok := value.(pflag.SliceValue); ok {
			texts = list.GetSlice()
		}
		if err := given.Set(d.Name, texts...); err != nil {
			return nil, err
		}
	}
	return given, nil
}
