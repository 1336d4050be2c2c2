package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bolab-project/bolab/study/outcome"
)

// MaxResultSize is the limit in bytes on a result file, and on a line of output that is the result.
const MaxResultSize = 4 << 20

// lingering is how long a command can go on after writing its result file
// before the file counts as a report of progress, which Recover must not take.
var lingering = 5 * time.Second

func (j Job) resultFile() string { return filepath.Join(j.Dir, "result"+j.Tag) }

// doubtFile exists while the result file, if there is one, is not the trial's result.
func (j Job) doubtFile() string { return j.resultFile() + ".unfinished" }

// result reads the result of a command that has succeeded.
func (c Call) result(last *lastLine) (outcome.Result, error) {
	result, err := c.readResultFile(c.Outcomes)
	if !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	line := last.text()
	switch {
	case line == "":
		return outcome.Result{}, errors.New("no result: the command printed nothing to standard output, and wrote no $BOLAB_RESULT_FILE")
	case len(line) > MaxResultSize:
		return outcome.Result{}, fmt.Errorf("the last line of output is longer than the limit of %d MiB", MaxResultSize>>20)
	}
	if result, err = c.Outcomes.Parse(line); err != nil {
		return outcome.Result{}, fmt.Errorf("the last line of output: %w", err)
	}
	return result, nil
}

func (j Job) readResultFile(names outcome.Names) (outcome.Result, error) {
	file, err := os.Open(j.resultFile())
	if err != nil {
		return outcome.Result{}, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxResultSize+1))
	if err != nil {
		return outcome.Result{}, err
	}
	if len(text) > MaxResultSize {
		return outcome.Result{}, fmt.Errorf("the result file is larger than the limit of %d MiB", MaxResultSize>>20)
	}
	result, err := names.Parse(string(text))
	if err != nil {
		return outcome.Result{}, fmt.Errorf("the result file: %w", err)
	}
	return result, nil
}

// Recover returns the result that a job left in its folder, if the process
// that ran it died before it could store that. It returns nil if there is none.
func (c *Command) Recover(job Job) outcome.Values {
	result, err := job.readResultFile(c.Outcomes)
	if err != nil || exists(job.doubtFile()) {
		return nil
	}
	return result.Values
}

// The next two only prepare for Recover, so a trial does not depend on their success.

func (j Job) keepResult(values outcome.Values) {
	if !exists(j.resultFile()) {
		text, _ := json.Marshal(values)
		_ = os.WriteFile(j.resultFile(), text, 0o666)
	}
	_ = os.Remove(j.doubtFile())
}

func (j Job) distrustResult() { _ = os.WriteFile(j.doubtFile(), nil, 0o666) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
