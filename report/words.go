package report

import (
	"fmt"
	"strings"

	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/report/figure"
)

// counted returns a number with its noun, as in "1 seed" and "5 seeds".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// listed joins names as a sentence does. It only counts those beyond the first few.
func listed(names []string) string {
	const most = 8
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprint(len(names)-most+1, " others"))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// when returns text if a condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// blocks returns a design's blocks in words, as in "5 seeds".
func blocks(d stats.Design) string { return counted(d.Blocks, block(d)) }

func block(d stats.Design) string { return strings.TrimSuffix(string(d.Block), "s") }

// measure says what a design compares within a block.
func (e *experiment) measure(d stats.Design) string {
	over, several := "problems", len(e.whole.Problems) > 1
	if d.Block == stats.Problems {
		over, several = "seeds", e.Seeds.Count > 1
	}
	switch d.Measure {
	case stats.LogScore:
		return fmt.Sprintf("the logarithm of the final regret (counted as at least %v)", stats.Floor) + when(several, ", averaged over the "+over)
	case stats.MeanPlace:
		return "the place of the final value among the methods" + when(several, ", averaged over the "+over)
	}
	return "the final value"
}

// intervals names the marks by which figures show them.
func (e *experiment) intervals() string {
	if len(e.Methods) > figure.MostBands {
		return "Whiskers"
	}
	return "Bands"
}

// extent says what the comparisons cover.
func (e *experiment) extent() string {
	return counted(len(e.whole.Problems), "problem") + " and " + counted(e.Seeds.Count, "seed")
}
