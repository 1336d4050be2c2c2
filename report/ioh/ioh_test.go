package ioh

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/experiments/results"
)

func TestWrite(t *testing.T) {
	lock := results.Lock{
		Name: "e", Build: results.Build{Version: "1"}, Seeds: results.Seeds{Count: 3}, Methods: []results.Method{{Name: "../m"}},
		Problems: []results.Problem{
			{Name: "known", Dim: 2, Objectives: []results.Objective{{}}, Optimum: new(1.0)},
			{Name: "yield", Dim: 5, Objectives: []results.Objective{{Maximize: true}}},
		},
		Series: []results.Series{{Method: "../m", Problem: "known", ID: "a"}, {Method: "../m", Problem: "yield", ID: "b"}},
	}
	r, err := results.Folder(t.TempDir()).Load(t.Context(), lock)
	// One run starts with no value, one has no trials, and one is missing.
	for i, bests := range [][]float64{{math.NaN(), 9, 1.5, 1.5}, {10, 70}} {
		run := &results.Run{Names: lock.Series[i]}
		for _, best := range bests {
			run.Trials = append(run.Trials, results.Trial{Best: results.Number(best), Regret: results.Number(best - 1)})
		}
		err = errors.Join(err, r.Add(run))
	}
	var b bytes.Buffer
	if err := errors.Join(err, r.Add(&results.Run{Names: lock.Series[0], Seed: 2}), Write(&b, r)); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(b.Bytes()), int64(b.Len()))
	if err != nil || len(archive.File) != 4 {
		t.Fatalf("the archive is wrong: %v", err)
	}
	for name, want := range map[string]string{
		"method1/data_f1/IOHprofiler_f1_DIM2.dat": "evaluations raw_y\n1 inf\n2 8\n3 0.5\n4 0.5\nevaluations raw_y\n1 inf\n",
		"method1/data_f2/IOHprofiler_f2_DIM5.dat": "evaluations raw_y\n1 -10\n2 -70\n",
		"method1/IOHprofiler_f1.json": `{"version":"0.4.2","suite":"e","function_id":1,"function_name":"known","maximization":false,` +
			`"algorithm":{"name":"../m","info":"bolab 1"},"attributes":["evaluations","raw_y"],"scenarios":[{"dimension":2,"path":"data_f1/IOHprofiler_f1_DIM2.dat",` +
			`"runs":[{"instance":1,"evals":4,"best":{"evals":3,"y":0.5,"x":[]}},{"instance":1,"evals":1,"best":{"evals":1,"y":null,"x":[]}}]}]}`,
	} {
		if got, err := fs.ReadFile(archive, name); string(got) != want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, want)
		}
	}
}

func TestBBOBKeepsItsIdentities(t *testing.T) {
	problem := func(name, function string, dim, instance int, more string) results.Problem {
		record := fmt.Appendf(nil, `{"function":%q,"dim":%d,"instance":%d,"bounds":[[-5,5]],"objectives":[]%s}`, function, dim, instance, more)
		return results.Problem{Name: name, Dim: dim, Record: record}
	}
	var got []string
	for _, f := range functionsOf([]results.Problem{
		problem("plain", "sphere", 2, 0, ""), problem("a", "bbob8", 2, 3, ""), problem("b", "bbob21", 2, 1, ""), problem("c", "bbob8", 5, 2, ""),
		problem("noisy", "bbob8", 2, 1, `,"noise":[1]`), problem("longer", "bbob8", 2, 3, ""),
	}) {
		for _, p := range f.instances {
			got = append(got, fmt.Sprintf("%s: f%d i%d", p.Name, f.id, p.number))
		}
	}
	if want := []string{"a: f8 i3", "c: f8 i2", "b: f21 i1", "plain: f1001 i1", "noisy: f1002 i1", "longer: f1003 i1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
