// Package slurm hands the shards of an experiment to Slurm, as a job array and
// a job that merges them. Slurm does all the scheduling.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/paramlearn/paramlearn/internal/prose"
	"github.com/paramlearn/paramlearn/internal/results"
)

// AllottedCPUs returns the cores of this process's Slurm task, or 0 outside
// one. A task may be able to see far more.
func AllottedCPUs() int {
	n, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK"))
	return max(n, 0)
}

// A Submission is the work left in a results folder.
type Submission struct {
	// Program and Dir are absolute paths that every node can reach.
	Program, Dir string
	// Shards are those to run, of Total. With none there is only the merge.
	Shards []int
	Total  int
	CPUs   int // for each shard
	// Options go to sbatch for both jobs, after our own, and so override them.
	Options  []string
	NoReport bool
}

// LogDir, within the results folder, gets what the jobs print.
const LogDir = "slurm"

// A job is one call of sbatch.
type job struct {
	options []string
	script  string
}

// name is the same for all the jobs on a folder, so that they can be found in the queue.
func (s Submission) name() string {
	return fmt.Sprintf("paramlearn-%.4x", sha256.Sum256([]byte(s.Dir)))
}

// log is the --output of a job, with a pattern that tells it from others.
func (s Submission) log(name, pattern string) string {
	dir := filepath.ToSlash(filepath.Join(s.Dir, LogDir))
	if strings.Contains(dir, `\`) { // which turns all patterns off, so jobs share a log
		return strings.ReplaceAll(dir, `\`, `\\`) + "/" + name + ".log"
	}
	return strings.ReplaceAll(dir, "%", "%%") + "/" + name + pattern + ".log"
}

// newJob runs a command of the program. Options are arguments of sbatch and
// not lines of the script, where they would have to be quoted in Slurm's own way.
func (s Submission) newJob(command, log string, cpus int, options ...string) job {
	return job{
		options: slices.Concat([]string{
			"--parsable", "--job-name=" + s.name(), "--chdir=" + s.Dir, "--output=" + log, "--open-mode=append",
			"--ntasks=1", "--cpus-per-task=" + strconv.Itoa(cpus),
		}, options, s.Options),
		script: fmt.Sprintf("#!/bin/sh\nexec %s %s\n", prose.ShellWord(s.Program), command),
	}
}

func (s Submission) array(options ...string) job {
	command := fmt.Sprintf(`run %s --out %s --shard "$SLURM_ARRAY_TASK_ID/%d"`, prose.ShellWord(filepath.Join(s.Dir, results.RecordFile)), prose.ShellWord(s.Dir), s.Total)
	return s.newJob(command, s.log("shard", "-%a"), s.CPUs, append(options, "--array="+results.Ranges(s.Shards, ","))...)
}

func (s Submission) merge(options ...string) job {
	command := "merge " + prose.ShellWord(s.Dir)
	if s.NoReport {
		command += " --no-report"
	}
	return s.newJob(command, s.log("merge", ""), 1, options...)
}

// afterArray holds the merge for the array. If a shard fails, it would otherwise wait for ever.
func afterArray(id string) []string {
	return []string{"--dependency=afterok:" + id, "--kill-on-invalid-dep=yes"}
}

// Script shows each job as a batch script, with the sbatch command that it is given to.
func (s Submission) Script() string {
	jobs := []job{s.merge()}
	if len(s.Shards) > 0 {
		jobs = []job{s.array(), s.merge(afterArray("ARRAY_JOB_ID")...)}
	}
	var shown []string
	for _, j := range jobs {
		words := []string{"sbatch"}
		for _, option := range j.options {
			words = append(words, prose.ShellWord(option))
		}
		first, rest, _ := strings.Cut(j.script, "\n")
		shown = append(shown, first+"\n# "+strings.ReplaceAll(strings.Join(words, " "), "\n", "\n# ")+"\n"+rest)
	}
	return strings.Join(shown, "\n")
}

// Available fails unless this machine can submit jobs.
func Available() error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return errors.New("there is no sbatch here; submit from a login node of a Slurm cluster, or use run --out on this machine")
	}
	return nil
}

// Submit queues the jobs, and tells queued of each with its id. They start
// only after any earlier jobs on the folder. With wait, it returns when the
// merge has left the queue, whether or not that ran: judge by the files.
func (s Submission) Submit(ctx context.Context, wait bool, queued func(what, id string)) error {
	if err := os.MkdirAll(filepath.Join(s.Dir, LogDir), 0o777); err != nil {
		return err
	}
	var after []string
	if earlier := s.inQueue(ctx); len(earlier) > 0 {
		after = []string{"--dependency=afterany:" + strings.Join(earlier, ":")}
	}
	if len(s.Shards) > 0 {
		id, err := s.array(after...).submit(ctx)
		if err != nil {
			return err
		}
		queued("shards", id)
		after = afterArray(id)
	}
	if wait {
		after = append(after, "--wait")
	}
	// With --wait, sbatch has the job's own exit status, and so an id is the only sign that it was queued.
	id, err := s.merge(after...).submit(ctx)
	if id == "" || ctx.Err() != nil {
		return err
	}
	queued("merge", id)
	return nil
}

func (j job) submit(ctx context.Context) (id string, err error) {
	var stdout, stderr bytes.Buffer
	sbatch := exec.CommandContext(ctx, "sbatch", j.options...)
	sbatch.Stdin, sbatch.Stdout, sbatch.Stderr, sbatch.WaitDelay = strings.NewReader(j.script), &stdout, &stderr, time.Second
	err = sbatch.Run()
	// A site's wrapper may print more. The last line is the id, and then any ;cluster.
	lines := strings.Split(strings.TrimSpace(stdout.String()), "\n")
	id, _, _ = strings.Cut(lines[len(lines)-1], ";")
	if !isID(id) {
		id, err = "", fmt.Errorf("sbatch did not take the job: %s", cmp.Or(strings.TrimSpace(stderr.String()+stdout.String()), fmt.Sprint(err)))
	}
	return id, cmp.Or(ctx.Err(), err)
}

func isID(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// inQueue returns the ids of the folder's jobs that are waiting or running. If
// squeue cannot say, the folder's locks still keep two jobs off one shard.
func (s Submission) inQueue(ctx context.Context) []string {
	listed, _ := exec.CommandContext(ctx, "squeue", "--noheader", "--format=%F", "--name="+s.name()).Output()
	ids := slices.DeleteFunc(strings.Fields(string(listed)), func(id string) bool { return !isID(id) })
	slices.Sort(ids)
	return slices.Compact(ids)
}
