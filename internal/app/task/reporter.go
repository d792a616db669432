package task

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/paramlearn/paramlearn/internal/app/document"
	"github.com/paramlearn/paramlearn/internal/app/input"
	"github.com/paramlearn/paramlearn/internal/app/present/report"
	"github.com/paramlearn/paramlearn/internal/app/store"
	"github.com/paramlearn/paramlearn/internal/app/study"
	"github.com/paramlearn/paramlearn/internal/outdir"
)

// A reporter gives the report of a folder that has its tables, as a document or as files.
type reporter struct {
	read func(ctx context.Context, dir string) (document.Document, error)
	draw func(ctx context.Context, dir string) (outdir.Files, error)
}

// reporting returns the reporter whose files are simply those of a document.
func reporting(read func(ctx context.Context, dir string) (document.Document, error)) reporter {
	return reporter{read, func(ctx context.Context, dir string) (outdir.Files, error) {
		d, err := read(ctx, dir)
		if err != nil {
			return nil, err
		}
		d.Data = nil // the folder has its tables
		return d.Files(ctx)
	}}
}

func (r reporter) saved(ctx context.Context, dir string, c study.Command) Saved {
	return Saved{Dir: dir, Table: store.Tables(c)[0],
		Report: func() (document.Document, error) { return r.read(ctx, dir) }}
}

// commandOf tells by its record what made a folder's results. Those of run need no record.
func commandOf(dir string) study.Command {
	if s, err := study.ReadRecord(dir); err == nil {
		return s.Command
	}
	return study.Run
}

func reporterOf(command study.Command, only report.Selection) reporter {
	if command == study.Run {
		return reporter{report.Read, only.Files}
	}
	return reporting(func(ctx context.Context, dir string) (document.Document, error) {
		if chosen := slices.Concat(only.Learners, only.Targets, only.Conditions); chosen != nil {
			return document.Document{}, fmt.Errorf("the report of %s is drawn whole; choose no part of it", command)
		}
		st, err := loadRecord(ctx, dir)
		if err != nil {
			return document.Document{}, err
		}
		if command == study.Evolve {
			return readEvolution(ctx, st, dir)
		}
		return scored(ctx, quiet, st)
	})
}

// Open returns the results in a finished folder, which it reads only when they are asked for.
func Open(ctx context.Context, dir string) Saved {
	command := commandOf(dir)
	return reporterOf(command, report.Selection{}).saved(ctx, dir, command)
}

var quiet = input.Host{
	Say: func(string) {}, Word: error.Error, Progress: func(string) func(int, int) { return func(int, int) {} },
}

// loadRecord loads the study that a folder holds, and fails if the folder is no longer as that left it.
func loadRecord(ctx context.Context, dir string) (*study.Study, error) {
	given, err := study.Read(filepath.Join(dir, study.RecordFile))
	if err != nil {
		return nil, err
	}
	given.Set("out", dir)
	s, err := given.Settings()
	if err != nil {
		return nil, err
	}
	st, _, err := open(ctx, quiet, s)
	return st, err
}

// withRecord ends a page with the settings that made it.
func withRecord(d document.Document, st *study.Study) document.Document {
	if st.Record != nil {
		out := d.AddToPage("Settings")
		out.Say("This is %s. Give it to paramlearn %s to get the same results.", study.RecordFile, st.Settings.Command)
		out.Add(document.Code(st.Record.TOML()))
	}
	return d
}
