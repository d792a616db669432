package task

import (
	"context"
	"io"
	"sync"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/internal/app/document"
	"github.com/paramlearn/paramlearn/internal/app/input"
	"github.com/paramlearn/paramlearn/internal/app/present/people"
	"github.com/paramlearn/paramlearn/internal/app/store"
	"github.com/paramlearn/paramlearn/internal/app/study"
	"github.com/paramlearn/paramlearn/internal/outdir"
)

// score does a scoring, in its folder unless that is nil. It is too quick to need a journal.
func score(ctx context.Context, host input.Host, st *study.Study, folder *store.Folder) (Result, error) {
	result := sync.OnceValues(func() (document.Document, error) { return scored(ctx, host, st) })
	if folder == nil {
		return result()
	}
	tabulate := func(context.Context, func(string) io.Writer) (outdir.Files, error) {
		d, err := result()
		files := outdir.Files{
			store.TextFile: d.As(document.Terminal), experiment.ParametersFile: st.System.Key().WriteCSV,
		}
		for _, data := range d.Data {
			files[data.Name] = data.Write
		}
		return files, err
	}
	read := func(context.Context, string) (document.Document, error) { return result() }
	return complete(ctx, host, folder, reporting(read), store.Finish{Tabulate: tabulate})
}

func scored(ctx context.Context, host input.Host, st *study.Study) (document.Document, error) {
	options := experiment.Options{Jobs: st.Settings.System.Jobs, Progress: host.Progress("Scoring")}
	fits, err := experiment.Score(ctx, st.Scoring, options)
	if err != nil {
		return document.Document{}, err
	}
	d, cautions := people.Document(st, fits)
	if st.Settings.Format == document.CSV { // which has no place for them
		for _, caution := range cautions.Blocks {
			host.Sayf("%s", caution)
		}
	}
	return withRecord(d, st), nil
}
