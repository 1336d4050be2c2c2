package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
)

func (e *experiment) addRanking(s *page.Section) {
	if len(e.Methods) > 1 {
		s.Paragraph(e.verdict())
	}
	s.Table("ranking", e.rankingTable(), e.rankingCaption())
	if e.scores != nil {
		e.addScores(s, "score", stats.ByProgress(stats.ScoredProblems(e.whole)...), e.scores, "over the budget")
	}
	if len(e.Methods) > 1 {
		axis := stats.ByProgress(e.whole.Problems...)
		c := chart(axis, e.series(axis, stats.RankCurves(e.whole, axis)))
		c.Y = figure.Linear("Mean rank", []float64{1, float64(len(e.Methods))})
		s.Figure("rank", e.single(c), "Mean rank over the budget; lower is better. Runs with the same problem and seed are ranked by the value of the setting "+
			"that each is scored on. Equal values share their places, and the ranks are averaged over "+e.extent()+".")
	}
	e.addHeatMap(s)
}

// verdict says who leads, and how far the tests bear that out.
func (e *experiment) verdict() string {
	leader := e.ranking[0].Method
	var tied, beaten, better []string
	for _, other := range e.ranking[1:] {
		switch p := e.tests.Pair(leader, other.Method); {
		case p.Tie():
			tied = append(tied, other.Method)
		case p.Effect > 0:
			beaten = append(beaten, other.Method)
		default:
			better = append(better, other.Method)
		}
	}
	text := fmt.Sprintf("%s comes first by %s.", leader, e.criterion())
	if !e.tests.Enough() {
		return text + " " + e.tooFew()
	}
	return text + when(beaten != nil, " It is significantly better than "+listed(beaten)+".") +
		when(better != nil, " The paired tests find it worse than "+listed(better)+".") +
		when(tied != nil, fmt.Sprintf(" It is tied with %s: the %s do not support a difference.", listed(tied), blocks(e.tests.Design)))
}

func (e *experiment) criterion() string {
	if e.byScore() {
		return "score"
	}
	return "mean rank"
}

func (e *experiment) tooFew() string {
	return fmt.Sprintf("With %s the paired tests must call every pair a tie: among %d methods they need at least %d seeds, or as many problems, to tell two apart.",
		blocks(e.tests.Design), len(e.Methods), e.tests.Needed)
}

func (e *experiment) rankingTable() *table.Table {
	t := &table.Table{Columns: []table.Column{
		table.Words("Method", "method"), table.Numbers("Score", "score"), table.Intervals("score"), table.Numbers("Mean rank", "mean_rank"),
		table.Numbers("Place", "best_place", "worst_place"), table.Numbers("Saving", "saving"), table.Intervals("saving"),
		table.Numbers("Runs", "runs"), table.Numbers("Failed", "failed_runs"), table.Numbers("No result", "empty_runs"),
	}}
	unknown := stats.Estimate{Value: math.NaN(), Low: math.NaN(), High: math.NaN()}
	for _, s := range e.ranking {
		score, saving := unknown, unknown
		if e.scores != nil {
			curve := e.scores[e.indexOf(s.Method)]
			score = curve[len(curve)-1]
		}
		empty := table.Count(s.Empty)
		if e.ranking.Note() == "" {
			empty.Shown = ""
		}
		if s.Saving != nil {
			saving = *s.Saving
		}
		t.Add(table.Text(s.Method), table.Number(s.Score, 3), table.Interval(score.Low, score.High, 2), table.Fixed(s.MeanRank, 2), table.Range(s.BestPlace, s.WorstPlace),
			table.Number(saving.Value, 3), table.Interval(saving.Low, saving.High, 3), table.Count(s.Runs), table.Count(s.Failed), empty)
	}
	return t.Tidy()
}

const placeDefinition = "The place is the range that paired Wilcoxon tests with Holm’s correction leave open."

func (e *experiment) rankingCaption() string {
	unscored := func(s stats.Standing) bool { return math.IsNaN(s.Score) }
	saves := func(s stats.Standing) bool { return s.Saving != nil && !math.IsNaN(s.Saving.Value) }
	caption := fmt.Sprintf("Final results over %s, in order of %s; lower is better.", e.extent(), e.criterion())
	if e.scores != nil {
		d := stats.ScoreDesign(e.whole)
		caption += " " + e.scoreDefinition("final regrets") + when(d.Blocks > 1, fmt.Sprintf(" Its interval is from %d bootstrap resamples of the %s.", stats.Resamples, d.Block))
	}
	return caption + e.scoringRule() + " Ranks compare runs with the same problem and seed. " + placeDefinition +
		when(e.scores != nil && slices.ContainsFunc(e.ranking, unscored), " A method has no score if one of its runs has no value.") +
		when(slices.ContainsFunc(e.ranking, saves), " The saving, where higher is better, is the budget that "+e.Baseline+
			" needs to reach the worse of the two final scores, divided by what the method needs.")
}

// scoringRule says which setting stands for a run. With several objectives none does.
func (e *experiment) scoringRule() string {
	rule := "the setting that it recommends. Under noise or with a fidelity, a method with a surrogate recommends the trial with its best prediction, " +
		"and an optimizer may name a trial of its own. Any other recommendation is the best measurement."
	if e.OnMeasurement {
		rule = "the setting with its best measurement."
	}
	single := func(p results.Problem) bool { return len(p.Objectives) == 1 }
	return when(slices.ContainsFunc(e.whole.Problems, single), " Every method is scored on the noise-free value of "+rule)
}

func (e *experiment) scoreDefinition(regrets string) string {
	return fmt.Sprintf("The score is the geometric mean of the %s (gaps to the optimal value), each counted as at least %v", regrets, stats.Floor) +
		when(!e.byScore(), fmt.Sprintf(", on the %s whose optimum is known", counted(stats.Scored(e.whole), "problem"))) + "."
}

// addScores adds the figure of the score along an axis, if some method has one.
func (e *experiment) addScores(s *page.Section, name string, axis stats.Axis, curves []stats.Curve, along string) {
	c, d := chart(axis, e.series(axis, curves)), stats.ScoreDesign(e.whole)
	values := figure.Values(c.Series)
	if len(values) == 0 {
		return
	}
	var lineless []string
	for m, series := range c.Series {
		if figure.Values([]figure.Series{series}) == nil {
			lineless = append(lineless, e.Methods[m].Name)
		}
	}
	c.Y = figure.Log("Score (geometric mean regret)", values, stats.Floor)
	s.Figure(name, e.single(c), fmt.Sprintf("Score %s; lower is better. %s", along, e.scoreDefinition("runs’ regrets"))+
		when(lineless != nil || e.startsLate(), " A line starts once all its runs have a value"+when(lineless != nil, ", so there is none for "+listed(lineless))+".")+
		when(d.Blocks > 1, fmt.Sprintf(" %s are pointwise 95%% intervals from %d bootstrap resamples of the %s.", e.intervals(), stats.Resamples, blocks(d))))
}
