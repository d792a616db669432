package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"paramlearn": main})
}

// TestScripts drives the command as users do. Scripts find the checkout at
// $REPO and, under the condition [realdata], published files at $REAL_DATA.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	realData, cache := os.Getenv("PARAMLEARN_REAL_DATA"), t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Setenv("REAL_DATA", realData)
			env.Setenv("PARAMLEARN_CACHE", cache)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "realdata" {
				return false, errors.New("unknown condition " + name)
			}
			return realData != "", nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// status is `status CODE COMMAND…`: the command must exit with that code.
func status(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); ok {
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit status %d, want %s", code, args[0])
	}
}
