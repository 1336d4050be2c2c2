// Package studytest makes studies with results. Only tests may import it, and
// their TestMain must pass [Builtins] to [host.ServeBuiltin].
package studytest

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// Builtins returns bolab's own, and a surrogate named broken.
func Builtins() []host.Builtin {
	return append(method.Builtins(), host.Builtin{Name: "broken", Components: []sdk.Component{sdk.Surrogate("broken", "Always fails.", broken{})}})
}

type broken struct{}

func (broken) Fit(context.Context, core.Data) (core.Fit, error) {
	return core.Fit{}, errors.New("singular matrix")
}

// Study is an open one, in a folder that goes with the test.
type Study struct {
	*study.Study
	t testing.TB
	// Rand has the same stream in every test.
	Rand *rand.Rand
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Load reads a study's file. Any candidates are lines of a CSV file.
func Load(t testing.TB, yaml string, candidates ...string) *spec.Study {
	t.Helper()
	dir := t.TempDir()
	if candidates != nil {
		yaml += "\ncandidates: table.csv"
		Check(t, os.WriteFile(filepath.Join(dir, "table.csv"), []byte(strings.Join(candidates, "\n")), 0o666))
	}
	Check(t, os.WriteFile(filepath.Join(dir, "s.yaml"), []byte(yaml), 0o666))
	file, err := spec.Load(filepath.Join(dir, "s.yaml"))
	Check(t, err)
	return file
}

// Open is like [Load] for a study with a store.
func Open(t testing.TB, yaml string, candidates ...string) Study {
	t.Helper()
	s, err := study.Open(t.Context(), Load(t, yaml, candidates...), store.Location{})
	Check(t, err)
	t.Cleanup(func() { s.Close() })
	return Study{s, t, core.Seed(1000).Rand()}
}

// Forecaster starts one, which ends with the test.
func (s Study) Forecaster() *study.Adviser {
	s.t.Helper()
	catalog := host.NewCatalog(io.Discard, Builtins()...)
	defer catalog.Close()
	forecaster, err := study.NewForecaster(s.t.Context(), s.Spec, catalog)
	Check(s.t, err)
	s.t.Cleanup(forecaster.Close)
	return forecaster
}

// Sample returns some random settings that may be suggested.
func (s Study) Sample(count int) (settings []space.Setting) {
	points, table := s.Spec.Space.Sample(s.Rand, count), s.Spec.Space.Candidates()
	for i := range points.Len() {
		if settings = append(settings, s.Spec.Space.Decode(points.Row(i))); table != nil {
			settings[i] = table[s.Rand.IntN(len(table))]
		}
	}
	return settings
}

// Measure stores a result at each setting, with a value for each of the study's outcomes.
func (s Study) Measure(settings []space.Setting, outcomes func(x space.Setting) []float64) Study {
	s.t.Helper()
	rows := [][]string{append(s.Spec.Space.Names(), s.Spec.Outcomes.All()...)}
	for _, setting := range settings {
		var row []string
		for j, v := range setting {
			row = append(row, s.Spec.Space.Format(j, v))
		}
		for _, v := range outcomes(setting) {
			row = append(row, output.Text(v, 0))
		}
		rows = append(rows, row)
	}
	var sheet strings.Builder
	path := filepath.Join(s.Spec.Dir, "results.csv")
	Check(s.t, errors.Join(csv.NewWriter(&sheet).WriteAll(rows), os.WriteFile(path, []byte(sheet.String()), 0o666)))
	_, err := s.Import(s.t.Context(), path, study.ImportOptions{})
	Check(s.t, err)
	return s
}

// Record stores a trial as bolab add would.
func (s Study) Record(failed bool, note string, arguments ...string) study.Trial {
	s.t.Helper()
	report, err := study.ParseReport(s.Spec, arguments)
	Check(s.t, err)
	report.Failed, report.Note = failed, note
	trial, err := s.Add(s.t.Context(), report)
	Check(s.t, err)
	return trial
}
