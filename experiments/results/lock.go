package results

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// Format is the version of the folder's layout and files.
const Format = 1

// Lock is an experiment with everything resolved.
type Lock struct {
	Format int    `json:"bolab_results"`
	Name   string `json:"name"`
	// File is the path of the experiment file, from the results folder.
	File  string `json:"file"`
	Build Build  `json:"build"`

	Seeds    Seeds     `json:"seeds"`
	Batch    int       `json:"batch"`
	Initial  int       `json:"initial"`
	Methods  []Method  `json:"methods"`
	Problems []Problem `json:"problems"`
	// Baseline is empty, or names the method over which savings are measured.
	Baseline string `json:"baseline,omitempty"`
	// Series has an element for each method on each problem. It is stored so
	// that readers need not know how the IDs were made.
	Series []Series `json:"series"`
}

// Build identifies a bolab program.
type Build struct {
	Version string `json:"version"`
	// Algorithms is the digest of the built-in algorithms.
	Algorithms string `json:"algorithms"`
	Platform   string `json:"platform"`
}

// Seeds is a range of seeds.
type Seeds struct {
	From  int `json:"from"`
	Count int `json:"count"`
}

// Method is one of the methods that are compared.
type Method struct {
	Name string `json:"name"`
	// Record holds its components, with their options, versions and digests.
	Record json.RawMessage `json:"record"`
}

// Problem is one of the problems on which methods are compared.
type Problem struct {
	Name string `json:"name"`
	// Record holds all that decides its values.
	Record     json.RawMessage `json:"record"`
	Budget     int             `json:"budget"`
	Dim        int             `json:"dim"`
	Objectives []Objective     `json:"objectives"`
	// Optimum is nil when it is unknown.
	Optimum *float64 `json:"optimum"`
}

// Objective is an outcome to optimise.
type Objective struct {
	Name     string `json:"name"`
	Maximize bool   `json:"maximize"`
}

// Series is the runs of one method on one problem. Names that stand for the
// same method and problem share an ID, and so their runs.
type Series struct {
	Method  string `json:"method"`
	Problem string `json:"problem"`
	// ID is that of the runs' [Spec], and names their folder.
	ID string `json:"id"`
}

// Spec is all that decides a run's trials, apart from its seed.
type Spec struct {
	Algorithms string          `json:"algorithms"`
	Method     json.RawMessage `json:"method"`
	Problem    json.RawMessage `json:"problem"`
	Budget     int             `json:"budget"`
	Batch      int             `json:"batch"`
	Initial    int             `json:"initial"`
}

// Spec returns what decides the runs of a method on a problem.
func (l Lock) Spec(m Method, p Problem) Spec {
	return Spec{Algorithms: l.Build.Algorithms, Method: m.Record, Problem: p.Record, Budget: p.Budget, Batch: l.Batch, Initial: l.Initial}
}

// ID returns a hash of s.
func (s Spec) ID() string { return hash(s) }

// hash identifies a value by its compact JSON, which it must have.
func hash(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:10])
}

// Changes names what differs from an earlier lock in such a way that runs made
// under that one no longer count.
func (l Lock) Changes(earlier Lock) (changes []string) {
	note := func(changed bool, format string, args ...any) {
		if changed {
			changes = append(changes, fmt.Sprintf(format, args...))
		}
	}
	note(l.Build.Algorithms != earlier.Build.Algorithms, "the code of bolab's algorithms")
	note(l.Batch != earlier.Batch, "the batch size")
	note(l.Initial != earlier.Initial, "the number of starting points")
	for _, m := range l.Methods {
		for _, old := range earlier.Methods {
			note(m.Name == old.Name && hash(m.Record) != hash(old.Record), "method %s", m.Name)
		}
	}
	for _, p := range l.Problems {
		for _, old := range earlier.Problems {
			note(p.Name == old.Name && hash(p.Record) != hash(old.Record), "problem %s", p.Name)
			note(p.Name == old.Name && p.Budget != old.Budget, "the budget of %s", p.Name)
		}
	}
	return changes
}
