package experiment

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSaveWritesTheTablesAndOverwritesNothing(t *testing.T) {
	p, dir := planOf(t, "cls3", "all", 3, nil, "npl", "edl"), filepath.Join(t.TempDir(), "results")
	p.Trace = true
	want := files(t, p, 1, 1)
	must(Save(t.Context(), p, dir, Options{}))
	p.Runs++
	if _, err := Save(t.Context(), p, dir, Options{}); err == nil {
		t.Error("a second plan was saved in the same folder")
	}
	got := ""
	for _, name := range []string{"summary.csv", "runs.csv", "curves.csv", "trace.csv"} {
		got += string(must(os.ReadFile(filepath.Join(dir, name))))
	}
	if got != want {
		t.Error("the saved tables differ from those of Execute")
	}
}
