package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/paramlearn/paramlearn/internal/results"
	"github.com/paramlearn/paramlearn/internal/settings"
)

func newMerge() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge DIR",
		Short: "Join the shards of an experiment",
		Long: `Join the work of run --shard into the same files that one process would have
written, and print the summary. If any shard is missing, unfinished or damaged,
name it and change nothing.`,
		Example: `  paramlearn run study.toml --out results --shard 1/2
  paramlearn run study.toml --out results --shard 2/2
  paramlearn merge results`,
		Args:              oneArgument("the --out folder of the shards"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              merge,
	}
	addSettingFlags(cmd, "no-report")
	cmd.Flag("no-report").Usage = "write the tables but no figures or report"
	addFormatFlag(cmd, formatText)
	return cmd
}

func merge(cmd *cobra.Command, args []string) error {
	dir := args[0]
	s, err := settings.Read(filepath.Join(dir, results.RecordFile))
	if errors.Is(err, fs.ErrNotExist) || err == nil && !s.IsRecord() {
		return fmt.Errorf("%s is not a results folder; give the --out of run --shard or of submit", dir)
	} else if err != nil {
		return err
	}
	flags, err := flagSettings(cmd)
	if err = errors.Join(err, flags.Set("out", dir)); err != nil {
		return usage(err)
	}
	s.Override(flags)

	// A finished folder needs no system, and so may be from any version.
	st := &study{cmd: cmd, settings: s, Experiment: results.Experiment{Record: s}}
	folder, err := st.open()
	if err == nil && !folder.Finished() {
		if st, err = loadStudy(cmd, s); err == nil {
			folder, err = st.open()
		}
	}
	if err == nil {
		err = folder.CheckShards(0)
	}
	if err != nil {
		return err
	}
	return st.finish(folder)
}
