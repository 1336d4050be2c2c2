package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/internal/pgtest"
)

// newStudyOfRows returns a study of six parameters, with a table of results for it in rows.csv.
func newStudyOfRows(b *testing.B, rows int) studyFolder {
	text := "seed: 1\nobjectives: {y: minimize}\ncommand: [echo, '{a}']\nparameters:\n"
	for _, name := range "abcdef" {
		text += fmt.Sprintf("  %c: {type: float, low: 0, high: 1}\n", name)
	}
	var sheet strings.Builder
	sheet.WriteString("a,b,c,d,e,f,y\n")
	rng := rand.New(rand.NewPCG(1, 2))
	for range rows {
		y := 0.0
		for j := range 6 {
			x := rng.Float64()
			y += float64(j+1) * (x - 0.3) * (x - 0.3)
			fmt.Fprint(&sheet, x, ",")
		}
		fmt.Fprintln(&sheet, y)
	}
	f := newStudyFolder(b, text)
	f.write("rows.csv", sheet.String())
	return f
}

// inEachStore runs a benchmark with a function that returns a new store, for --store.
func inEachStore(b *testing.B, benchmark func(b *testing.B, newStore func() string)) {
	b.Run("sqlite", func(b *testing.B) { benchmark(b, func() string { return filepath.Join(b.TempDir(), "s.db") }) })
	b.Run("postgres", func(b *testing.B) {
		server := pgtest.Start(b, "fsync=on")
		benchmark(b, func() string { return server.NewDatabase(b) })
	})
}

// BenchmarkStudyAskAndTell times whole processes, and reports the quickest of each, and the least CPU time.
func BenchmarkStudyAskAndTell(b *testing.B) {
	inEachStore(b, func(b *testing.B, newStore func() string) {
		for name, method := range map[string]string{"default": "{}", "random": "{optimizer: random}"} {
			for _, rows := range []int{100, 100_000} {
				b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
					f := newStudyOfRows(b, rows)
					f.write("s.yaml", f.read("s.yaml")+"method: "+method)
					timeAskAndTell(b, f, rows, "--store="+newStore())
				})
			}
		}
	})
}

func timeAskAndTell(b *testing.B, f studyFolder, rows int, store string) {
	f.do("import", "rows.csv", store)
	least := map[string]time.Duration{}
	measure := func(verb string, args ...any) {
		cmd, start := f.command(verb, append(args, store)...), time.Now()
		if output, err := cmd.CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, output)
		}
		for unit, took := range map[string]time.Duration{"ms/": time.Since(start), "cpu-ms/": cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()} {
			least[unit+verb] = min(took, cmp.Or(least[unit+verb], took))
		}
	}
	for number := rows + 1; b.Loop(); number++ {
		measure("ask")
		measure("tell", number, 1)
	}
	for unit, took := range least {
		b.ReportMetric(1000*took.Seconds(), unit)
	}
}

func BenchmarkStudyImport(b *testing.B) {
	inEachStore(b, func(b *testing.B, newStore func() string) {
		f := newStudyOfRows(b, 100_000)
		for b.Loop() {
			f.do("import", "rows.csv", "--store", newStore())
		}
	})
}
