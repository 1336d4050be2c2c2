package slurm

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/bolab-project/bolab/internal/wholefile"
)

// Job is a job or a job array. It is the absolute path of its files less their
// extensions. The last part is its name in Slurm, which no other job may have.
type Job string

// Whole stands in for the index of a task, in a job that is no array.
const Whole = -1

// A job's files, in the order in which they appear. An order and an answer are
// in gob's format, which keeps every bit of a number and every byte of a path.
const (
	orderFile  = ".order" // before sbatch is called
	idFile     = ".id"    // once it has answered
	logFile    = ".log"   // by Slurm, as the job starts
	claimFile  = ".claim"
	answerFile = ".answer"
)

// Jobs returns the jobs that have an order in a folder.
func Jobs(folder string) (jobs []Job, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), orderFile); ok {
			jobs = append(jobs, Job(filepath.Join(folder, name)))
		}
	}
	return jobs, err
}

// Name returns the job's name in Slurm.
func (j Job) Name() string { return filepath.Base(string(j)) }

func (j Job) path(extension string) string { return string(j) + extension }

// Log returns the path of the file that takes the output of a task, and Slurm's own messages.
func (j Job) Log(task int) string {
	if task == Whole || j.sharesLog() {
		return j.path(logFile)
	}
	return j.path("_" + strconv.Itoa(task) + logFile)
}

// sharesLog reports that Slurm cannot put a task's index in the log's name: a backslash turns all replacement off.
func (j Job) sharesLog() bool { return strings.Contains(string(j), `\`) }

// logPattern returns the file name pattern for which Slurm writes to [Job.Log].
func (j Job) logPattern(array bool) string {
	if j.sharesLog() {
		return strings.ReplaceAll(j.path(logFile), `\`, `\\`)
	}
	pattern := strings.ReplaceAll(string(j), "%", "%%")
	if array {
		pattern += "_%a"
	}
	return pattern + logFile
}

// ID returns the job's ID in Slurm, or "" if that has not been recorded.
func (j Job) ID() string {
	id, _ := j.address()
	return id
}

// address returns the job's ID, and its cluster if Slurm has named that.
func (j Job) address() (id, cluster string) {
	recorded, _ := os.ReadFile(j.path(idFile))
	if len(recorded) == 0 {
		recorded, _ = os.ReadFile(j.path(claimFile))
	}
	id, cluster, _ = strings.Cut(string(recorded), ";")
	return id, cluster
}

// record notes the job's ID, or ID;CLUSTER. Without it the job is still found, by its name.
func (j Job) record(id string) {
	_ = wholefile.ReplaceUnsynced(j.path(idFile), wholefile.Bytes([]byte(id)))
}

// Started reports whether the job has called [Job.Claim].
func (j Job) Started() bool { return Exists(j.path(claimFile)) }

// ReadOrder reads what [Cluster.Submit] was given.
func (j Job) ReadOrder(order any) error { return read(j.path(orderFile), order) }

// ReadAnswer reads what [Job.Answer] was given.
func (j Job) ReadAnswer(answer any) error { return read(j.path(answerFile), answer) }

// Retire removes the order of a job that has ended or never was, so that [Jobs] no longer lists it.
func (j Job) Retire() { _ = os.Remove(j.path(orderFile)) }

// Receive is the first thing that a job does. From the two arguments that end
// its command line it learns which job it is, and reads its order.
func Receive(ctx context.Context, args [2]string, order any) (Job, error) {
	job := Job(args[0])
	wait, err := time.ParseDuration(args[1])
	if err != nil {
		return job, err
	}
	Await(ctx, job.path(orderFile), wait)
	return job, job.ReadOrder(order)
}

// Claim reports whether the running job is the one that is to do the work. Only
// a controller that acts on a request long after it has timed out can make a
// second. A job that is requeued keeps its claim, and starts again.
func (j Job) Claim() (bool, error) {
	id := os.Getenv("SLURM_JOB_ID")
	file, err := os.OpenFile(j.path(claimFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		holder, err := os.ReadFile(j.path(claimFile))
		return string(holder) == id, err
	} else if err != nil {
		return false, err
	}
	_, err = file.WriteString(id)
	return true, errors.Join(err, file.Close())
}

// Interrupted returns an error if Slurm is ending the running job, whose context
// ends with SIGTERM. It takes a moment, as other processes may get the signal first.
func Interrupted(ctx context.Context) error {
	if sleep(ctx, 250*time.Millisecond) != nil {
		return errors.New("interrupted")
	}
	return nil
}

// Answer leaves the job's answer.
func (j Job) Answer(answer any) error { return write(j.path(answerFile), answer) }

// Await waits until a path exists, for at most some time.
func Await(ctx context.Context, path string, limit time.Duration) {
	for began := time.Now(); !Exists(path) && time.Since(began) < limit && sleep(ctx, filePause(began)) == nil; {
	}
}

// Exists reports whether a path exists, which another machine may just have made.
func Exists(path string) bool {
	// NFS remembers that a name was absent, until its folder is opened.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Close()
	}
	_, err := os.Stat(path)
	return err == nil
}

func read(path string, value any) error {
	if !Exists(path) {
		return fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := gob.NewDecoder(file).Decode(value); err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	return nil
}

// write replaces a file. Nobody ever sees a part of it.
func write(path string, value any) error {
	return wholefile.Replace(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(value) })
}
