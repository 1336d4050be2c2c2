package main

import (
	"math"
	"testing"
)

func TestStudySeeksFeasibility(t *testing.T) {
	t.Parallel()
	studyNeeds(t, "awk")
	// Under 1% of the square is feasible, and the objective leads away from it.
	f := newStudyFolder(t, `
seed: 1001
budget: 25
parameters: {a: {type: float, low: 0, high: 1}, b: {type: float, low: 0, high: 1}}
objectives: {y: minimize}
outcomes: [distance]
constraints: distance <= 0.05
command: [awk, -v, "a={a}", -v, "b={b}", 'BEGIN { printf "{\"y\": %.6f, \"distance\": %.6f}", a + b, sqrt((a - 0.8)^2 + (b - 0.7)^2) }']
`)
	best := f.records("run")
	if len(best) != 1 || best[0].Outcomes["distance"] > 0.05 || best[0].Outcomes["y"] > 1.5 {
		t.Errorf("the best is %v, of %v", best, f.records("trials"))
	}
}

func TestStudyStartsFromItsPriors(t *testing.T) {
	t.Parallel()
	first := newStudyFolder(t, `
seed: 1001
parameters:
  lr: {type: float, low: 1e-9, high: 1, log: true, prior: {center: 1e-8, confidence: high}}
  layers: {type: int, low: 1, high: 80, prior: 70}
  width: {type: ordinal, values: [8, 16, 32, 64], prior: 16}
  solver: {type: choice, values: [adam, sgd, lion], prior: lion}
objectives: {y: minimize}
`).records("ask")[0].Parameters
	if math.Abs(first["lr"].(float64)/1e-8-1) > 1e-9 || first["layers"] != 70.0 || first["width"] != 16.0 || first["solver"] != "lion" {
		t.Errorf("it starts with %v", first)
	}
}
