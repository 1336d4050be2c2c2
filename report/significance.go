package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/bolab-project/bolab/experiments/significance"
	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
)

// mostInMatrix is the number of methods for whose pairs a figure has room.
const mostInMatrix = 20

func (e *experiment) addTests(s *page.Section) {
	if e.tests.Blocks < 2 {
		return
	}
	if len(e.Methods) > 2 {
		e.addFriedman(s)
	}
	method := fmt.Sprintf("Two-sided Wilcoxon signed-rank tests, paired by %s (n = %d), of %s.", block(e.tests.Design), e.tests.Blocks, e.measure(e.tests.Design))
	if e.tests.Enough() && len(e.Methods) > 2 && len(e.Methods) <= mostInMatrix {
		s.Figure("pairs", e.pairMatrix(), method+" Each cell has the rank-biserial correlation, which is positive and blue if the row’s method is the better, "+
			fmt.Sprintf("above the p-value after Holm’s correction. Grey cells are ties, with p > %v.", significance.Level))
	}
	pairs := &table.Table{Columns: pairColumns()}
	e.addPairs(pairs, e.tests)
	s.Table("pairs", pairs.Tidy(), method+e.pairKey(e.tests.Design)+when(!e.tests.Enough(), " "+e.tooFew()))
	if first := e.byProblem[0]; len(e.byProblem) > 1 && first.Enough() {
		pairs = &table.Table{Columns: slices.Insert(pairColumns(), 0, table.Heading("Problem", "problem"))}
		for i, c := range e.byProblem {
			e.addPairs(pairs, c, table.Text(e.whole.Problems[i].Name))
		}
		s.Table("pairs-by-problem", pairs.Tidy(), fmt.Sprintf("Two-sided Wilcoxon signed-rank tests on each problem, paired by seed (n = %d), of the logarithm of the final regret "+
			"(counted as at least %v), or of the final value where the optimum is unknown. Each problem is a family of its own.", first.Blocks, stats.Floor)+e.pairKey(first.Design))
	}
}

func pairColumns() []table.Column {
	return []table.Column{
		table.Heading("A", "a"), table.Words("B", "b"), table.Numbers("Won–drawn–lost", "won", "drawn", "lost"), table.Numbers("Ratio", "score_ratio"),
		table.Numbers("r", "rank_biserial"), table.Numbers("W", "statistic"), table.Numbers("p", "p"), table.Numbers("Holm p", "p_holm"), table.Words("Better", "better"),
	}
}

// addPairs adds a row for each pair, in the order of the ranking, that starts with the given cells.
func (e *experiment) addPairs(t *table.Table, c stats.Comparison, start ...table.Cell) {
	for i, a := range e.ranking {
		for _, b := range e.ranking[i+1:] {
			p := c.Pair(a.Method, b.Method)
			better := cmp.Or(when(p.Tie(), "tie"), when(p.Effect > 0, "A"), "B")
			tally := table.Cell{Shown: fmt.Sprintf("%d–%d–%d", p.Lower, p.Equal, p.Higher), Values: []any{p.Lower, p.Equal, p.Higher}}
			statistic := table.Cell{Shown: strconv.FormatFloat(p.Statistic, 'f', -1, 64), Values: []any{p.Statistic}}
			t.Add(append(slices.Clip(start), table.Text(a.Method), table.Text(b.Method), tally, table.Number(p.Ratio, 2), table.Fixed(p.Effect, 2),
				statistic, table.Probability(p.P), table.Probability(p.Holm), table.Text(better))...)
		}
	}
}

func (e *experiment) pairKey(d stats.Design) string {
	k := len(e.Methods)
	return fmt.Sprintf(" A wins, draws or loses each %s; draws are left out of the test.", block(d)) + when(d.Measure == stats.LogScore, " The ratio is A’s score over B’s.") +
		fmt.Sprintf(" The effect size r is the rank-biserial correlation, positive if A is the better, and W is the smaller rank sum. "+
			"Holm’s correction is for %s; above %v the pair is a tie.", counted(k*(k-1)/2, "pair"), significance.Level)
}

func (e *experiment) pairMatrix() *figure.Figure {
	grid := figure.Grid{TextSize: figure.SmallSize, CellHeight: 19}
	if len(e.Methods) > 13 {
		grid.TextSize = 5
	}
	for i, a := range e.ranking {
		grid.Rows, grid.Columns = append(grid.Rows, fmt.Sprintf("%s (%d)", a.Method, i+1)), append(grid.Columns, fmt.Sprintf("(%d)", i+1))
		cells := make([]figure.Cell, len(e.ranking))
		for k, b := range e.ranking {
			if k != i {
				cells[k] = pairCell(e.tests.Pair(a.Method, b.Method))
			}
		}
		grid.Cells = append(grid.Cells, cells)
	}
	return grid.Figure()
}

func pairCell(p stats.Pair) figure.Cell {
	cell := figure.Cell{Lines: []string{when(p.Effect > 0, "+") + table.Decimals(p.Effect, 2), table.Probability(p.Holm).Shown}, Fill: figure.Faint}
	if strength := 0.25 + 0.35*math.Abs(p.Effect); !p.Tie() && p.Effect > 0 {
		cell.Fill = figure.Tint(figure.Blue, strength)
	} else if !p.Tie() {
		cell.Fill = figure.Tint(figure.Vermillion, strength)
	}
	return cell
}

func (e *experiment) addFriedman(s *page.Section) {
	design, test := stats.Friedman(e.whole)
	order := make([]int, len(e.Methods))
	for m := range order {
		order[m] = m
	}
	slices.SortStableFunc(order, func(m, n int) int { return cmp.Compare(test.MeanRanks[m], test.MeanRanks[n]) })
	diagram := figure.RankDiagram{CriticalDifference: test.CriticalDifference, Differ: func(i, k int) bool { return test.Differ(order[i], order[k]) }}
	for _, m := range order {
		diagram.Names, diagram.Ranks = append(diagram.Names, e.Methods[m].Name), append(diagram.Ranks, test.MeanRanks[m])
	}
	method := fmt.Sprintf("For each of the %s the methods are ranked by %s.", blocks(design), e.measure(design))
	s.Figure("critical-difference", diagram.Figure(), "Critical-difference diagram. "+method+" The axis shows their mean ranks; lower is better. "+friedmanFinding(test))
	t := &table.Table{Columns: []table.Column{
		table.Words("Blocks", "block"), table.Numbers("n", "blocks"), table.Numbers("Methods", "methods"),
		table.Numbers("χ²", "statistic"), table.Numbers("p", "p"), table.Numbers("Critical difference", "critical_difference"),
	}}
	t.Add(table.Text(string(design.Block)), table.Count(design.Blocks), table.Count(len(order)),
		table.Fixed(test.Statistic, 2), table.Probability(test.P), table.Fixed(test.CriticalDifference, 2))
	s.Table("friedman", t, fmt.Sprintf("Friedman’s test, corrected for ties, and Nemenyi’s critical difference at the %v level. ", significance.Level)+method)
}

func friedmanFinding(test significance.Omnibus) string {
	p := "= " + table.Decimals(test.P, 3)
	if test.P < 0.001 {
		p = "< 0.001"
	}
	figures := fmt.Sprintf("(χ² = %.1f with %d degrees of freedom, p %s)", test.Statistic, len(test.MeanRanks)-1, p)
	if test.P > significance.Level {
		return "Friedman’s test finds no difference " + figures + ", so one bar joins all the methods."
	}
	return fmt.Sprintf("Friedman’s test finds that the methods differ %s. A bar joins methods that Nemenyi’s test cannot tell apart at the %v level.", figures, significance.Level)
}
