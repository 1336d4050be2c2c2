package spec

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// distance matches abs(x - 250), |x - 250| and (x - 250)^2.
var distance = sync.OnceValue(func() *regexp.Regexp {
	const difference = `[^()|]+[-+]\s*[\d.]+\s*`
	return regexp.MustCompile(`^(abs\(` + difference + `\)|\|` + difference + `\||\(` + difference + `\)\s*(\*\*|\^)\s*2)$`)
})

// arithmetic matches what is left of an expression once "#" stands for each name.
var arithmetic = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(abs|sqrt|exp|log|min|max|[-+*/^(),.`#\\d ])+$")
})

// operation tells a calculation from a label such as yield-2 or yield (2).
var operation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[*/^+]|(^| )-|[a-z]\d*\(`) })

// IsFormula reports whether an objective's name reads as a calculation from something that is
// measured. Names such as log(1/C) and rate (s-1) are those of real columns, and do not.
func IsFormula(name string, parameters, outcomes []string) bool {
	known := slices.DeleteFunc(slices.Concat(parameters, outcomes), func(other string) bool { return other == name || other == "" })
	slices.SortFunc(known, func(a, b string) int { return len(b) - len(a) })
	rest, measured := name, false
	for _, other := range known {
		if !strings.Contains(rest, other) {
			continue
		}
		word := regexp.MustCompile(`(^|[^\pL_])` + regexp.QuoteMeta(other) + `($|[^\pL\d_])`)
		measured = measured || word.MatchString(rest) && slices.Contains(outcomes, other)
		rest = word.ReplaceAllString(rest, "$1#$2")
	}
	if arithmetic().MatchString(rest) {
		return measured && operation().MatchString(rest)
	}
	return distance().MatchString(name)
}

// checkFormulas refuses objectives that their author expects bolab to calculate, as the raw measurements would be optimised instead.
func checkFormulas(f file) error {
	var parameters []string
	for _, entry := range f.Parameters {
		parameters = append(parameters, entry.Name)
	}
	var errs []error
	for _, entry := range f.Objectives {
		if !entry.Value.Literal && IsFormula(entry.Name, parameters, f.Outcomes) {
			errs = append(errs, entry.Errorf("an objective is the name of a result that you report, and is not calculated; "+
				"calculate it yourself under a plain name, or keep the outcome in a range with a constraint. "+
				"If your results do have this name, write {goal: %s, literal: true}", entry.Value.Goal))
		}
	}
	return errors.Join(errs...)
}
