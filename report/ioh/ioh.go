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
}

type run struct {
	Instance int      `json:"instance"`
	Evals    int      `json:"evals"`
	Best     solution `json:"best"`
}

type solution struct {
	Evals int       `json:"evals"`
	Y     float64   `json:"y"`
	X     []float64 `json:"x"`
}

// Write writes a zip archive of the runs that r holds. Equal experiments give equal bytes.
//
// The readers take one direction for all problems, so every value is to be
// minimised: it is the regret if the optimum is known, and otherwise the best
// value, negated if that is maximised. They have no notion of a run without a
// value, so until it has one it is given the worst of any run on its problem.
func Write(w io.Writer, r *results.Results) error {
	archive := zip.NewWriter(w)
	// With thousands of small files, the default level would take much of a report's time.
	packer, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		packer.Reset(w)
		return packer, nil
	})
	for i, p := range r.Problems {
		losses, worst := lossesOn(r, p)
		for m, method := range r.Methods {
			if len(losses[m]) == 0 || math.IsInf(worst, -1) {
				continue
			}
			head := index{
				Version: "0.4.2", Suite: r.Name, FunctionID: i + 1, FunctionName: p.Name, Algorithm: algorithm{method.Name, "bolab " + r.Build.Version},
				Attributes: []string{"evaluations", "raw_y"}, Scenarios: []scenario{{Dimension: p.Dim}},
			}
			if err := head.addTo(archive, fmt.Sprintf("method%d/", m+1), losses[m], worst); err != nil {
				return err
			}
		}
	}
	return archive.Close()
}

// addTo adds the index of some runs, and their data. Files are named by numbers, since any text may be a name.
func (x index) addTo(archive *zip.Writer, folder string, runs [][]float64, worst float64) error {
	s, stem := &x.Scenarios[0], fmt.Sprintf("IOHprofiler_f%d", x.FunctionID)
	s.Path = fmt.Sprintf("data_f%d/%s_DIM%d.dat", x.FunctionID, stem, s.Dimension)
	var data []byte
	for _, values := range runs {
		data = s.appendRun(data, values, worst)
	}
	text, err := json.Marshal(x)
	if err != nil {
		return err
	}
	return errors.Join(add(archive, folder+stem+".json", text), add(archive, folder+s.Path, data))
}

func add(archive *zip.Writer, name string, content []byte) error {
	earliest := time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC) // that the format has
	file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: earliest})
	if err == nil {
		_, err = file.Write(content)
	}
	return err
}

// lossesOn returns the value after each evaluation by method and run, with NaN for none, and the highest of them.
func lossesOn(r *results.Results, p results.Problem) (losses [][][]float64, worst float64) {
	losses, worst = make([][][]float64, len(r.Methods)), math.Inf(-1)
	for m, method := range r.Methods {
		for _, run := range r.Runs(method.Name, p.Name) {
			if run == nil {
				continue
			}
			values := make([]float64, max(len(run.Trials), 1))
			for i := range values {
				switch best, regret := run.After(i + 1); {
				case p.Optimum != nil:
					values[i] = regret
				case p.Maximize():
					values[i] = 0 - best
				default:
					values[i] = best
				}
				if values[i] > worst {
					worst = values[i]
				}
			}
			losses[m] = append(losses[m], values)
		}
	}
	return losses, worst
}

// appendRun adds a run to s, and its lines to data. Each evaluation has a line,
// even one that gains nothing, since some releases of IOHanalyzer number them afresh.
func (s *scenario) appendRun(data []byte, values []float64, worst float64) []byte {
	data = append(data, "evaluations raw_y\n"...)
	for i := range values {
		if math.IsNaN(values[i]) {
			values[i] = worst
		}
		data = append(strconv.AppendInt(data, int64(i+1), 10), ' ')
		data = append(strconv.AppendFloat(data, values[i], 'g', -1, 64), '\n')
	}
	best := slices.Min(values)
	s.Runs = append(s.Runs, run{Instance: 1, Evals: len(values), Best: solution{slices.Index(values, best) + 1, best, []float64{}}})
	return data
}
