// Package outdir writes result files so that none is ever seen half-written
// and none that was there before is lost.
package outdir

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Files holds contents by slash-separated path within a folder.
type Files map[string][]byte

// Add writes files into dir. If one is already there with other contents, it
// writes nothing; repeating a command is therefore harmless.
func Add(dir string, files Files) error { return add("--out", dir, files) }

// AddFile is Add for one file, whose path some other flag gave.
func AddFile(flag, path string, contents []byte) error {
	return add(flag, filepath.Dir(path), Files{filepath.Base(path): contents})
}

func add(flag, dir string, files Files) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		old, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%w; choose another %s", err, flag)
		}
		if err == nil && !bytes.Equal(old, files[name]) {
			return fmt.Errorf("%s exists and holds something else; choose another %s, or delete it", path, flag)
		}
	}
	for name := range files {
		removePending(filepath.Join(dir, name))
	}
	return Replace(dir, files)
}

// removePending clears away what a killed process had written of a file.
func removePending(path string) {
	dir, name := filepath.Split(path)
	entries, _ := os.ReadDir(filepath.Clean(dir)) // what stays behind does no harm
	for _, entry := range entries {
		rest, ok := strings.CutPrefix(entry.Name(), "."+name+".")
		if pending, _ := filepath.Match("????????"+PendingSuffix, rest); ok && pending {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// Replace writes files into dir, over any of the same names.
func Replace(dir string, files Files) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, err := Create(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		if _, err = file.Write(files[name]); err == nil {
			err = file.Commit()
		}
		if err != nil {
			file.Discard()
			return err
		}
	}
	return nil
}

// A Pending file takes its name only when it is committed.
type Pending struct {
	*os.File
	path string
}

// PendingSuffix ends the hidden name of a file that is still being written.
const PendingSuffix = ".partial"

// Create starts the file at path, and any folders above it.
func Create(path string) (*Pending, error) {
	dir, name := filepath.Split(path)
	if err := os.MkdirAll(filepath.Clean(dir), 0o777); err != nil {
		return nil, err
	}
	// Not os.CreateTemp: its files would be unreadable to the user's group.
	hidden := filepath.Join(dir, "."+name+"."+rand.Text()[:8]+PendingSuffix)
	file, err := os.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &Pending{file, path}, nil
}

// Commit closes the file and gives it its name.
func (p *Pending) Commit() error {
	if err := errors.Join(p.Sync(), p.Close()); err != nil {
		return err
	}
	return os.Rename(p.Name(), p.path)
}

// Discard removes the file, unless it was committed.
func (p *Pending) Discard() {
	_ = p.Close()
	_ = os.Remove(p.Name())
}
