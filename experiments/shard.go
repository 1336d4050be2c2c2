package experiments

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Shard is one of several shares of an experiment's runs. The zero value is all of them.
type Shard struct {
	// Index counts from 1.
	Index, Of int
}

// ParseShard reads a shard that is written I/N.
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(first)
	of, ofErr := strconv.Atoi(second)
	if indexErr != nil || ofErr != nil || index < 1 || index > of {
		return Shard{}, fmt.Errorf("expected I/N with I from 1 to N, such as 2/8, not %q", text)
	}
	return Shard{index, of}, nil
}

func (s Shard) String() string { return fmt.Sprint(s.Index, "/", s.Of) }

// IsWhole reports whether s is the zero value.
func (s Shard) IsWhole() bool { return s.Of == 0 }

// share returns the shard's part of all of an experiment's jobs.
func (s Shard) share(jobs []job) []job {
	if s.IsWhole() {
		return jobs
	}
	if hands := deal(jobs, s.Of); s.Index <= len(hands) {
		return hands[s.Index-1]
	}
	return nil
}

// deal shares jobs out among at most n hands. Jobs of one method and size take
// about as long as each other, so they are dealt in a row.
func deal(jobs []job, n int) [][]job {
	hands := make([][]job, min(n, len(jobs)))
	for i, j := range slices.SortedFunc(slices.Values(jobs), func(a, b job) int {
		return cmp.Or(cmp.Compare(a.series.Method, b.series.Method), cmp.Compare(b.problem.size(), a.problem.size()),
			cmp.Compare(a.series.Problem, b.series.Problem), cmp.Compare(a.seed, b.seed))
	}) {
		hands[i%n] = append(hands[i%n], j)
	}
	return hands
}
