package results

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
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

	Seeds Seeds `json:"seeds"`
	Batch int   `json:"batch"`
	// Workers is the number of trials that ran at a time on a virtual clock, or 0.
	Workers  int       `json:"workers,omitempty"`
	Initial  int       `json:"initial"`
	Methods  []Method  `json:"methods"`
	Problems []Problem `json:"problems"`
	// OnMeasurement reports that every run is scored on its best measurement, and not on its method's recommendation.
	OnMeasurement bool `json:"on_measurement,omitempty"`
	// Baseline is empty, or names the method over which savings are measured.
	Baseline string `json:"baseline,omitempty"`
	// Series has an element for each method on each problem. It is stored so
	// that readers need not know how the IDs were made.
	Series []Series `json:"series"`
}

// Build identifies a bolab program.
type Build struct {
	Version string `json:"version"`
	// Algorithms is the digest of the code that all runs share.
	Algorithms string `json:"algorithms"`
	Go         string `json:"go"`
	Platform   string `json:"platform"`
	// Arithmetic names what else decides how floating-point numbers are rounded there.
	Arithmetic string `json:"arithmetic"`
}

func (b Build) String() string {
	return fmt.Sprintf("bolab %s (algorithms %s, %s) on %s (%s)", b.Version, b.Algorithms, b.Go, b.Platform, b.Arithmetic)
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
	// Variants holds its record on each problem where that is another, since
	// defaults depend on such things as the number of objectives.
	Variants map[string]json.RawMessage `json:"variants,omitempty"`
}

// On returns the record of what the method is on the named problem.
func (m Method) On(problem string) json.RawMessage {
	if record, differs := m.Variants[problem]; differs {
		return record
	}
	return m.Record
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
	Cost       float64         `json:"cost,omitempty"`
	Batch      int             `json:"batch"`
	Workers    int             `json:"workers,omitempty"`
	Initial    int             `json:"initial"`
	// OnMeasurement is as in the [Lock].
	OnMeasurement bool `json:"on_measurement,omitempty"`
}

// Spec returns what decides the runs of a method on a problem.
func (l Lock) Spec(m Method, p Problem) Spec {
	return Spec{
		Algorithms: l.Build.Algorithms, Method: m.On(p.Name), Problem: p.Record,
		Budget: p.Budget, Cost: p.Cost, Batch: l.Batch, Workers: l.Workers, Initial: l.Initial, OnMeasurement: l.OnMeasurement,
	}
}

// MaxTrials is the most evaluations in a run, whatever they cost.
const MaxTrials = 100_000

// rounding is the relative error that a sum of costs is allowed.
const rounding = 1e-10

// Allows reports whether a trial may start after a number of others with the given cost in all.
func (s Spec) Allows(trials int, cost float64) bool {
	return trials < cmp.Or(s.Budget, MaxTrials) && (s.Cost == 0 || cost < s.Cost*(1-rounding))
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
	if l.Build.Algorithms != earlier.Build.Algorithms {
		return []string{"the code of bolab's algorithms"} // which outdates every run, and may show in every record
	}
	note := func(changed bool, format string, args ...any) {
		if changed {
			changes = append(changes, fmt.Sprintf(format, args...))
		}
	}
	note(l.Batch != earlier.Batch, "the batch size")
	note(l.Workers != earlier.Workers, "the number of workers")
	note(l.Initial != earlier.Initial, "the number of starting points")
	note(l.OnMeasurement != earlier.OnMeasurement, "what runs are scored on")
	var kept []string // the problems that are as they were
	for _, p := range l.Problems {
		if slices.ContainsFunc(earlier.Problems, func(old Problem) bool { return p.Name == old.Name && hash(p.Record) == hash(old.Record) }) {
			kept = append(kept, p.Name)
		}
	}
	for _, m := range l.Methods {
		for _, old := range earlier.Methods {
			note(m.Name == old.Name && slices.ContainsFunc(kept, func(p string) bool { return hash(m.On(p)) != hash(old.On(p)) }), "method %s", m.Name)
		}
	}
	for _, p := range l.Problems {
		for _, old := range earlier.Problems {
			note(p.Name == old.Name && hash(p.Record) != hash(old.Record), "problem %s", p.Name)
			note(p.Name == old.Name && (p.Budget != old.Budget || p.Cost != old.Cost), "the budget of %s", p.Name)
		}
	}
	return changes
}

// Differences names all that keeps the runs under another lock from being merged with those under l.
func (l Lock) Differences(other Lock) (differences []string) {
	if l.Build != other.Build {
		return []string{fmt.Sprintf("the build: %v, against %v", l.Build, other.Build)}
	}
	if l.Seeds != other.Seeds {
		differences = append(differences, fmt.Sprintf("the seeds: %d from %d, against %d from %d", l.Seeds.Count, l.Seeds.From, other.Seeds.Count, other.Seeds.From))
	}
	ours, theirs := l.parts(), other.parts()
	for _, part := range slices.Concat(ours, theirs) {
		if !slices.Contains(ours, part) || !slices.Contains(theirs, part) {
			differences = append(differences, part+", which only one has")
		}
	}
	return append(differences, l.Changes(other)...)
}

func (l Lock) parts() (parts []string) {
	for _, m := range l.Methods {
		parts = append(parts, "method "+m.Name)
	}
	for _, p := range l.Problems {
		parts = append(parts, "problem "+p.Name)
	}
	return parts
}
