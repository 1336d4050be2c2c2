package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"strings"
)

// Difference describes the first evaluation in which a stored run and the same run made again differ.
// It is empty if only their timings do.
func (r *Run) Difference(again *Run) string {
	for i := range min(len(r.Trials), len(again.Trials)) {
		was, is := r.Trials[i], again.Trials[i]
		is.Suggesting, is.Evaluating = was.Suggesting, was.Evaluating
		if name, was, is := firstDifference(was, is); name != "" {
			return fmt.Sprintf("evaluation %d has %s %s, but now %s", i+1, name, was, is)
		}
	}
	if len(r.Trials) == len(again.Trials) && r.Ending == again.Ending {
		return ""
	}
	return fmt.Sprintf("evaluation %d: the run %s, but now it %s", min(len(r.Trials), len(again.Trials))+1, r.end(), again.end())
}

func (r *Run) end() string {
	if r.Ending == Failed {
		return fmt.Sprintf("failed after %d (%s)", len(r.Trials), r.Failure)
	}
	return fmt.Sprint("ended after ", len(r.Trials))
}

// firstDifference returns the first field of two trials that is stored differently, with both values, or no name.
func firstDifference(a, b Trial) (name string, inA, inB []byte) {
	for field, value := range reflect.ValueOf(a).Fields() {
		// Trials hold nothing that JSON refuses.
		inA, _ = json.Marshal(value.Interface())
		inB, _ = json.Marshal(reflect.ValueOf(b).FieldByIndex(field.Index).Interface())
		if !bytes.Equal(inA, inB) {
			return strings.ToLower(field.Name), inA, inB
		}
	}
	return "", nil, nil
}

// Changes names what was different when a stored run was made again.
func (r *Run) Changes(again *Run) (changes []string) {
	was, is := r.Build, again.Build
	if was.Platform != is.Platform || was.Arithmetic != is.Arithmetic {
		changes = append(changes, fmt.Sprintf("another platform: made on %s (%s), checked on %s (%s)", was.Platform, was.Arithmetic, is.Platform, is.Arithmetic))
	}
	if was.Algorithms != is.Algorithms {
		changes = append(changes, fmt.Sprintf("another version of bolab: made by %s (algorithms %s, %s), checked by %s (algorithms %s, %s)",
			was.Version, was.Algorithms, was.Go, is.Version, is.Algorithms, is.Go))
	}
	if hash(r.Spec.Method) != hash(again.Spec.Method) {
		changes = append(changes, "another version of the method's plugins or options")
	}
	if hash(r.Spec.Problem) != hash(again.Spec.Problem) {
		changes = append(changes, "another version of the problem or its data")
	}
	return changes
}

// CheckNoneLost reports a table of trials that holds more than the runs do, and so is the only record of the rest.
func (r *Results) CheckNoneLost() error {
	path := r.Folder.Path(TrialsFile)
	table, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	listed, stored := bytes.Count(table, []byte("\n"))-1, 0
	for _, run := range r.All() {
		stored += len(run.Trials)
	}
	if listed > stored {
		return fmt.Errorf("%s has %d evaluations, but the stored runs have only %d, so the tables and the report are left as they are. "+
			"Restore %s, or make the runs again with bolab bench, or move that table away to report on the rest", path, listed, stored, r.Folder.Path(runsFolder))
	}
	return err
}

// CheckTable reports the first line of one of the folder's tables, if it has that one, that is not what write makes of the runs.
func (r *Results) CheckTable(name string, write func(io.Writer) error) error {
	path := r.Folder.Path(name)
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	var made bytes.Buffer
	if err := write(&made); err != nil || bytes.Equal(stored, made.Bytes()) {
		return err
	}
	was, is := strings.Split(string(stored), "\n"), strings.Split(made.String(), "\n")
	line := 0
	for line < min(len(was), len(is))-1 && was[line] == is[line] {
		line++
	}
	where := ""
	if cells := strings.Split(is[line], ","); name == TrialsFile && line > 0 && len(cells) == strings.Count(is[0], ",")+1 {
		where = fmt.Sprintf(" (%s on %s, seed %s, evaluation %s)", cells[0], cells[1], cells[2], cells[3])
	}
	return fmt.Errorf("%s differs from the stored runs at line %d%s: it has %.300q, and they give %.300q", path, line+1, where, was[line], is[line])
}
