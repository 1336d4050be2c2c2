package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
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

// BenchmarkStudyAsk times a whole process.
func BenchmarkStudyAsk(b *testing.B) {
	for _, rows := range []int{100, 100_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			f := newStudyOfRows(b, rows)
			f.do("import", "rows.csv")
			var said string
			for number := rows + 1; b.Loop(); number++ {
				_, said = f.do("ask")
				b.StopTimer()
				f.do("tell", number, "--retract")
				b.StartTimer()
			}
			b.Log(said)
		})
	}
}

func BenchmarkStudyImport(b *testing.B) {
	f := newStudyOfRows(b, 100_000)
	for i := 0; b.Loop(); i++ {
		f.do("import", "rows.csv", fmt.Sprintf("--store=%d.db", i))
	}
}
