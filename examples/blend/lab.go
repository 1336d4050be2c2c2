// Command blend plays a laboratory. It copies a sheet from bolab ask from
// standard input to standard output, with made-up results filled in.
package main

import (
	"encoding/csv"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
)

// measure returns a blend's results, with noise that depends on the trial's number.
func measure(amount func(column string) float64) (strength, viscosity float64) {
	near := func(value, best, scale float64) float64 {
		z := (value - best) / scale
		return math.Exp(-z * z)
	}
	cured := near(amount("hardener")/amount("resin"), 0.32, 0.25) * near(amount("cure (°C)"), 90+amount("solvent"), 60)
	filled := 1 + 0.5*near(amount("filler"), 8+3*amount("additive"), 10)*near(amount("additive"), 2.5, 2.5)
	rng := rand.New(rand.NewPCG(1, uint64(amount("trial"))))
	strength = 10 + 40*cured*filled*near(amount("solvent"), 14, 35) + rng.NormFloat64()
	return strength, 900 * math.Exp(0.04*amount("filler")-0.06*amount("solvent")+0.03*rng.NormFloat64())
}

func main() {
	log.SetFlags(0)
	rows, err := csv.NewReader(os.Stdin).ReadAll()
	if err != nil || len(rows) == 0 {
		log.Fatal("expected a sheet from bolab ask: ", err)
	}
	column := func(name string) int {
		if !slices.Contains(rows[0], name) {
			log.Fatalf("the sheet has no column %q", name)
		}
		return slices.Index(rows[0], name)
	}
	for _, row := range rows[1:] {
		strength, viscosity := measure(func(name string) float64 {
			v, err := strconv.ParseFloat(row[column(name)], 64)
			if err != nil {
				log.Fatal(err)
			}
			return v
		})
		row[column("strength")], row[column("viscosity")] = fmt.Sprintf("%.1f", strength), fmt.Sprintf("%.0f", viscosity)
	}
	if err := csv.NewWriter(os.Stdout).WriteAll(rows); err != nil {
		log.Fatal(err)
	}
}
