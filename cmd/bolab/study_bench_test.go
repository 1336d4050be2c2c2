package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/internal/pgtest"
)

// studyShape is the size of a study of floats.
type studyShape struct {
	trials, parameters, objectives int
	// candidates counts the rows of a table, and choices the values of a further parameter on which the others are conditional.
	candidates, choices int
}

func sixFloats(trials int) studyShape {
	return studyShape{trials: trials, parameters: 6, objectives: 1}
}

// create returns a folder with the study, its results in rows.csv, and some settings in points.csv.
func (s studyShape) create(b *testing.B, method string) studyFolder {
	text, result := "seed: 1000\nmethod: "+method+"\nobjectives:\n", []string{}
	for k := range s.objectives {
		text, result = text+fmt.Sprintf("  y%d: minimize\n", k), append(result, fmt.Sprintf(`"y%d": {x%[1]d}`, k))
	}
	text += "command: [echo, '{" + strings.Join(result, ", ") + "}']\nparameters:\n"
	for j := range s.parameters {
		text += fmt.Sprintf("  x%d: {type: float, low: 0, high: 1", j)
		if s.choices > 0 && j > 0 {
			text += fmt.Sprintf(`, when: c != "v%d"`, j)
		}
		text += "}\n"
	}
	if s.choices > 0 {
		text += "  c: {type: choice, values: [" + numbered("v", s.choices) + "]}\n"
	}
	if s.candidates > 0 {
		text += "candidates: candidates.csv\n"
	}
	f := newStudyFolder(b, text)
	for name, rows := range map[string]int{"rows.csv": s.trials, "points.csv": 100, "candidates.csv": s.candidates} {
		if err := s.writeSheet(filepath.Join(f.dir, name), rows); err != nil {
			b.Fatal(err)
		}
	}
	return f
}

func numbered(prefix string, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i)
	}
	return strings.Join(names, ",")
}

func (s studyShape) writeSheet(path string, rows int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	sheet, rng := bufio.NewWriter(file), rand.New(rand.NewPCG(1000, 0))
	fmt.Fprintf(sheet, "%s,%s,c\n", numbered("x", s.parameters), numbered("y", s.objectives))
	for range rows {
		y := make([]float64, s.objectives)
		for j := range s.parameters {
			x := rng.Float64()
			for k := range y {
				gap := x - float64((3+j*k)%10)/10
				y[k] += float64(j+1) * gap * gap
			}
			fmt.Fprint(sheet, x, ",")
		}
		for _, v := range y {
			fmt.Fprint(sheet, v, ",")
		}
		fmt.Fprint(sheet, "v", rng.IntN(max(s.choices, 1)), "\n")
	}
	return errors.Join(sheet.Flush(), file.Close())
}

// inEachStore runs a benchmark with a function that returns the flag for a new store.
func inEachStore(b *testing.B, benchmark func(b *testing.B, newStore func() string)) {
	b.Run("sqlite", func(b *testing.B) {
		benchmark(b, func() string { return "--store=" + filepath.Join(b.TempDir(), "s.db") })
	})
	b.Run("postgres", func(b *testing.B) {
		server := pgtest.Start(b, "fsync=on")
		benchmark(b, func() string { return "--store=" + server.NewDatabase(b) })
	})
}

// usage is what a process and its children took.
type usage struct {
	wall, cpu time.Duration
	// megabytes is the peak of the largest of them, on Linux. It is never below what the benchmark itself has.
	megabytes float64
}

func (f studyFolder) measure(verb string, args ...any) usage {
	var log strings.Builder
	cmd, start := f.command(verb, args...), time.Now()
	if cmd.Stderr = &log; cmd.Run() != nil {
		f.Fatalf("%v failed\n%.2000s", cmd.Args, &log)
	}
	u := usage{wall: time.Since(start), cpu: cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	if runtime.GOOS == "linux" {
		u.megabytes = float64(reflect.ValueOf(cmd.ProcessState.SysUsage()).Elem().FieldByName("Maxrss").Int()) * 1024 / 1e6
	}
	return u
}

// reportLeast reports the least that any of the benchmark's rounds takes.
func reportLeast(b *testing.B, round func() usage) {
	var least usage
	for b.Loop() {
		u := round()
		least = usage{min(u.wall, cmp.Or(least.wall, u.wall)), min(u.cpu, cmp.Or(least.cpu, u.cpu)), min(u.megabytes, cmp.Or(least.megabytes, u.megabytes))}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*least.wall.Seconds(), "ms")
	b.ReportMetric(1000*least.cpu.Seconds(), "CPU-ms")
	b.ReportMetric(least.megabytes, "MB")
}

// BenchmarkStudyCommands times whole processes, by store, study and command. All but the
// default studies use random search, so as to leave out the model. Give it -benchtime 3x.
func BenchmarkStudyCommands(b *testing.B) {
	const random = "{optimizer: random}"
	inEachStore(b, func(b *testing.B, newStore func() string) {
		for _, c := range []struct {
			name, method string
			studyShape
		}{
			{"100", random, sixFloats(100)}, {"1000", random, sixFloats(1000)}, {"100000", random, sixFloats(100_000)},
			{"default-small", "{}", sixFloats(100)}, {"default-huge", "{}", sixFloats(100_000)},
			{"wide", random, studyShape{trials: 2000, parameters: 200, objectives: 1}},
			{"conditional", random, studyShape{trials: 10_000, parameters: 20, objectives: 1, choices: 5000}},
			{"objectives", random, studyShape{trials: 20_000, parameters: 6, objectives: 4}},
			{"candidates", random, studyShape{trials: 100, parameters: 6, objectives: 1, candidates: 200_000}},
		} {
			b.Run(c.name, func(b *testing.B) { timeCommands(b, c.create(b, c.method), c.studyShape, newStore) })
		}
	})
}

func timeCommands(b *testing.B, f studyFolder, shape studyShape, newStore func() string) {
	store := newStore()
	f.do("import", "rows.csv", store)
	result := []any{store}
	for k := range shape.objectives {
		result = append(result, fmt.Sprintf("y%d=%d", k, shape.parameters))
	}
	setting := append([]any{}, result...)
	for j := range shape.parameters {
		setting = append(setting, fmt.Sprintf("x%d=0.5", j))
	}
	if shape.choices > 0 {
		setting = append(setting, "c=v0")
	}
	timeCommand := func(verb string, args ...any) {
		b.Run(verb, func(b *testing.B) { reportLeast(b, func() usage { return f.measure(verb, args...) }) })
	}
	b.Run("import", func(b *testing.B) {
		reportLeast(b, func() usage { return f.measure("import", "rows.csv", newStore()) })
	})
	timeCommand("trials", "--format=csv", store)
	timeCommand("best", store)
	timeCommand("predict", "points.csv", store)
	timeCommand("report", store)
	timeCommand("ask", store)
	b.Run("tell", func(b *testing.B) {
		reportLeast(b, func() usage {
			asked, _ := f.do("ask", "--format=csv", store)
			number, _, _ := strings.Cut(strings.Split(asked, "\n")[1], ",")
			return f.measure("tell", append([]any{number}, result...)...)
		})
	})
	timeCommand("add", setting...)
}

// BenchmarkStudyRun has one run make so many random trials of echo, as with -benchtime 1000x or 100000x.
func BenchmarkStudyRun(b *testing.B) {
	inEachStore(b, func(b *testing.B, newStore func() string) {
		for _, objectives := range []int{1, 4} {
			b.Run(fmt.Sprint("objectives=", objectives), func(b *testing.B) {
				f := studyShape{parameters: 6, objectives: objectives}.create(b, "{optimizer: random}")
				b.ResetTimer()
				u := f.measure("run", "--budget", b.N, newStore())
				b.ReportMetric(1000*u.cpu.Seconds()/float64(b.N), "CPU-ms/op")
				b.ReportMetric(u.megabytes, "MB")
			})
		}
	})
}
