package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bolab-project/bolab/study/outcome"
)

// MaxResultSize is the limit in bytes on a result file, and on a line of output that is the result.
const MaxResultSize = 4 << 20

// result returns what came of a command that has exited with 0.
func (c Call) result(out *output) Result {
	source := "the result file"
	text, err := readText(c.file(resultName))
	if errors.Is(err, fs.ErrNotExist) {
		if source, text, err = "the last line of output", out.lastLine.text(), nil; text == "" {
			return Result{Failure: "no result: the command printed nothing to standard output, and wrote no $BOLAB_RESULT_FILE", Tail: out.tail()}
		}
	}
	if len(text) > MaxResultSize {
		return Result{Failure: fmt.Sprintf("%s is larger than the limit of %d MiB", source, MaxResultSize>>20)}
	}
	var measured outcome.Result
	if err == nil {
		measured, err = c.Outcomes.Parse(text)
	}
	switch {
	case errors.As(err, new(outcome.NotFiniteError)):
		return Result{Failure: fmt.Sprintf("%s: %v", source, err), Tail: excerpt(printable(out.stdout))}
	case err != nil:
		return Result{Failure: source + " cannot be read", Tail: out.tailOfUnread(err)}
	}
	return Result{Result: measured}
}

// readText returns a file's text, cut off just past MaxResultSize.
func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxResultSize+1))
	return string(text), err
}

// keepFinal prepares for Recover, so a trial does not depend on its success. A part of the file is no JSON, and so no result.
func (j Job) keepFinal(values outcome.Values) {
	text, _ := json.Marshal(values)
	_ = os.WriteFile(j.file(finalName), text, 0o666)
}

// Recover returns the result of a job whose command was seen to end well, for when
// the process that ran it could not store that. It returns nil for any other job.
func (c *Command) Recover(job Job) outcome.Values {
	text, _ := readText(job.file(finalName))
	if result, err := c.Outcomes.Parse(text); err == nil {
		return result.Values
	}
	return nil
}
