package ioh

import (
	"archive/zip"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/bolab-project/bolab/experiments/results"
)

type index struct {
	// Version is that of the logger whose format this is. Readers choose their parser by it.
	Version      string     `json:"version"`
	Suite        string     `json:"suite"`
	FunctionID   int        `json:"function_id"`
	FunctionName string     `json:"function_name"`
	Maximization bool       `json:"maximization"`
	Algorithm    algorithm  `json:"algorithm"`
	Attributes   []string   `json:"attributes"`
	Scenarios    []scenario `json:"scenarios"`
}

type algorithm struct {
	Name string `json:"name"`
	Info string `json:"info"`
}

type scenario struct {
	Dimension int    `json:"dimension"`
	Path      string `json:"path"`
	Runs      []run  `json:"runs"`
	// data is the content of the file at Path.
	data []byte
}

type run struct {
	Instance int      `json:"instance"`
	Evals    int      `json:"evals"`
	Best     solution `json:"best"`
}

type solution struct {
	Evals int `json:"evals"`
	// Y is null for a run that never had a value.
	Y results.Number `json:"y"`
	X []float64      `json:"x"`
}

// Write writes a zip archive of the runs that r holds. Equal experiments give equal bytes.
//
// The readers take one direction for all problems, so every value is to be
// minimised: it is the regret if the optimum is known, and otherwise the best
// value, negated if that is maximised. Until a run has one it is infinite.
func Write(w io.Writer, r *results.Results) error {
	archive := zip.NewWriter(w)
	// With thousands of small files, the default level would take much of a report's time.
	packer, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		packer.Reset(w)
		return packer, nil
	})
	for _, f := range functionsOf(r.Problems) {
		for m, method := range r.Methods {
			head := index{
				Version: "0.4.2", Suite: r.Name, FunctionID: f.id, FunctionName: f.name, Algorithm: algorithm{method.Name, "bolab " + r.Build.Version},
				Attributes: []string{"evaluations", "raw_y"},
			}
			for _, p := range f.instances {
				for _, run := range r.Runs(method.Name, p.Name) {
					if run != nil {
						head.scenario(p.Dim).addRun(p.number, losses(run, p.Problem))
					}
				}
			}
			// Files are named by numbers, since any text may be a name.
			if err := head.addTo(archive, fmt.Sprintf("method%d/", m+1)); err != nil {
				return err
			}
		}
	}
	return archive.Close()
}

// scenario returns that of a dimension, which it adds if need be.
func (x *index) scenario(dim int) *scenario {
	i := slices.IndexFunc(x.Scenarios, func(s scenario) bool { return s.Dimension == dim })
	if i < 0 {
		i = len(x.Scenarios)
		x.Scenarios = append(x.Scenarios, scenario{Dimension: dim, Path: fmt.Sprintf("data_f%d/IOHprofiler_f%[1]d_DIM%d.dat", x.FunctionID, dim)})
	}
	return &x.Scenarios[i]
}

// addTo adds the index and its data to an archive, if it has any runs.
func (x *index) addTo(archive *zip.Writer, folder string) error {
	if len(x.Scenarios) == 0 {
		return nil
	}
	text, err := json.Marshal(x)
	err = errors.Join(err, add(archive, fmt.Sprintf("%sIOHprofiler_f%d.json", folder, x.FunctionID), text))
	for _, s := range x.Scenarios {
		err = errors.Join(err, add(archive, folder+s.Path, s.data))
	}
	return err
}

func add(archive *zip.Writer, name string, content []byte) error {
	earliest := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // that the format has
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: earliest})
	if err == nil {
		_, err = file.Write(content)
	}
	return err
}

// losses returns a run's value after each evaluation.
func losses(run *results.Run, p results.Problem) []float64 {
	values := make([]float64, max(len(run.Trials), 1))
	for i := range values {
		switch best, regret := run.After(i + 1); {
		case math.IsNaN(best):
			values[i] = math.Inf(1)
		case p.Optimum != nil:
			values[i] = regret
		case p.Maximize():
			values[i] = 0 - best
		default:
			values[i] = best
		}
	}
	return values
}

// addRun gives each evaluation a line, even one that gains nothing, since some releases of IOHanalyzer number them afresh.
func (s *scenario) addRun(instance int, values []float64) {
	s.data = append(s.data, "evaluations raw_y\n"...)
	for i, v := range values {
		s.data = append(strconv.AppendInt(s.data, int64(i+1), 10), ' ')
		if math.IsInf(v, 1) {
			s.data = append(s.data, "inf\n"...)
		} else {
			s.data = append(strconv.AppendFloat(s.data, v, 'g', -1, 64), '\n')
		}
	}
	best := slices.Min(values)
	s.Runs = append(s.Runs, run{Instance: instance, Evals: len(values), Best: solution{slices.Index(values, best) + 1, results.Number(best), []float64{}}})
}
