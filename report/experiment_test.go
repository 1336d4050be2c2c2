package report

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"math"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
)

// items returns a page's figures and tables by the paths of their files, less the extension.
func items(p *page.Page) map[string]page.Item {
	all := map[string]page.Item{}
	for _, s := range p.Sections {
		for _, item := range s.Items {
			if item.Figure != nil {
				all["figures/"+item.Name] = item
			} else if item.Table != nil {
				all["tables/"+item.Name] = item
			}
		}
	}
	return all
}

func html(t *testing.T, p *page.Page) string {
	var b strings.Builder
	check(t, p.Write(&b))
	return b.String()
}

func wantAll(t *testing.T, what, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %q", what, want)
		}
	}
}

// box returns the room that the letters of a label take.
func box(l figure.Label) figure.Box {
	before, after, half := float64(l.Anchor)*l.Width(), (1-float64(l.Anchor))*l.Width(), 0.5*l.Size
	if l.Upward {
		return figure.Box{Left: l.At.X - half, Top: l.At.Y - after, Right: l.At.X + half, Bottom: l.At.Y + before}
	}
	return figure.Box{Left: l.At.X - before, Top: l.At.Y - half, Right: l.At.X + after, Bottom: l.At.Y + half}
}

// checkPage fails if the page has markup from a name, a number that is none, or text that is cut off or covers other text.
func checkPage(t *testing.T, p *page.Page) {
	t.Helper()
	if found := regexp.MustCompile(`<b>|<script|NaN|\bInf\b|%!|\d{18}[ "]`).FindString(html(t, p)); found != "" {
		t.Errorf("the page has %q", found)
	}
	for name, item := range items(p) {
		if item.Figure == nil {
			continue
		}
		var boxes []figure.Box
		for _, l := range item.Figure.Labels {
			b := box(l)
			if !(b.Left > -0.01 && b.Top > -0.01 && b.Right < item.Figure.Width+0.01 && b.Bottom < item.Figure.Height+0.01) {
				t.Errorf("%s cuts off %q", name, l.Text)
			}
			if i := slices.IndexFunc(boxes, func(c figure.Box) bool {
				return b.Left < c.Right && c.Left < b.Right && b.Top < c.Bottom && c.Top < b.Bottom
			}); i >= 0 {
				t.Errorf("in %s, %q covers %q", name, l.Text, item.Figure.Labels[i].Text)
			}
			boxes = append(boxes, b)
		}
	}
}

func TestEachKindOfExperiment(t *testing.T) {
	const always = "figures/overhead figures/regret figures/regret-time tables/methods tables/overhead tables/problems "
	const ranked = always + "figures/score figures/score-time figures/targets tables/final tables/ranking tables/targets "
	const tested = ranked + "figures/rank figures/critical-difference figures/pairs tables/friedman tables/pairs "
	const troubled = "tables/incidents tables/runs "
	wants := map[string]string{
		"nothing": always + troubled,
		"one":     ranked,
		"partial": tested + troubled,
		"suite":   tested + "figures/regret-2 figures/regret-time-2",
		"twelve":  tested + "figures/heatmap tables/pairs-by-problem",
		"named":   tested + "figures/heatmap tables/pairs-by-problem",
		"mixed":   tested + troubled + "figures/regret-clock figures/score-clock tables/pairs-by-problem",
	}
	for name, f := range samples() {
		t.Run(name, func(t *testing.T) {
			p := Experiment(f.store(t))
			checkPage(t, p)
			if got, want := slices.Sorted(maps.Keys(items(p))), slices.Sorted(strings.FieldsSeq(wants[name])); !slices.Equal(got, want) {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestExtremeValues(t *testing.T) {
	for _, values := range [][]float64{
		{}, {5}, {0, 0}, {math.NaN(), 2, 0}, {1e308, -1e308}, {1e308, 1e308}, {5e-324, 0}, {1e9 + 1e-6, 1e9}, {1e9 + 0.01, 1e9}, {3e-12, 1e-12}, {-3e-200, -4e-200},
	} {
		for _, optimum := range []*float64{nil, new(0.0)} {
			f := newFake(3, 1, 2, max(len(values), 1))
			f.Problems[0].Optimum = optimum
			f.edit = func(_, _ int, run *results.Run) bool {
				run.Trials = nil
				for _, v := range values {
					run.Trials = append(run.Trials, results.Trial{Best: results.Number(v), Regret: results.Number(math.Abs(v))})
				}
				return true
			}
			if checkPage(t, Experiment(f.store(t))); t.Failed() {
				t.Fatalf("that was with %v, and the optimum %v", values, optimum)
			}
		}
	}
}

func TestTroubleIsShown(t *testing.T) {
	p := Experiment(mixed().store(t))
	wantAll(t, "the warnings", strings.Join(p.Warnings, "\n"), "3 of 216 runs failed", "2 of 216 runs ended with no feasible result", "lists 1 exhausted run, 9 failed evaluations and 18 notes.")
	wantAll(t, "the page", html(t, p), "the plugin died at step", "A line starts once most", "fell back to a space-filling point", "acquisition ehvi", "so there is none for model0&#43;ucb(beta=1) and")
	wantAll(t, "the counts", string(items(p)["tables/runs"].Table.CSV()), "(beta=1),54,0,3,1,0,0,0\n", "(beta=2),54,0,0,0,1,0,0\n", "model1+ucb(beta=0),54,0,0,1,0,9,18\n")
	wantAll(t, "the incidents", string(items(p)["tables/incidents"].Table.CSV()), "failed run,model0+ucb(beta=1),problem0,1,1001,", "problem2,9,1000 to 1008,fitted 2500 of 2600 points\n", "no licence")
}

func TestMissingRunsDoNotCountAgainstAMethod(t *testing.T) {
	p := Experiment(partial().store(t))
	wantAll(t, "the warnings", strings.Join(p.Warnings, "\n"), "34 of 63 runs are missing", "all their runs: 1 of 3")
	alone := Experiment(newFake(3, 1, 7, 20).store(t))
	if got, want := items(p)["tables/ranking"].Table.CSV(), items(alone)["tables/ranking"].Table.CSV(); string(got) != string(want) {
		t.Errorf("got\n%s\nwant that of the whole problem:\n%s", got, want)
	}
}

func TestACountBelongsToItsText(t *testing.T) {
	all := incidents{index: map[incidentKey]int{}}
	for seed, note := range []string{"fitted 20 of 30", "fitted 20 of 31", "fitted 20 of 30"} {
		all.add(noted, seed, note)
	}
	want := []incident{{event: noted, message: "fitted 20 of 30", count: 2, seeds: []int{0, 2}}, {event: noted, message: "fitted 20 of 31", count: 1, seeds: []int{1}}}
	if !reflect.DeepEqual(all.list, want) {
		t.Errorf("got %+v, want %+v", all.list, want)
	}
}

func TestVerdict(t *testing.T) {
	twins := newFake(3, 2, 8, 20)
	twins.edit = func(m, i int, run *results.Run) bool {
		if run.Trials = twins.run(0, i, run.Seed).Trials; m == 2 {
			run.Trials = run.Trials[:1]
		}
		return true
	}
	for want, f := range map[string]*fake{
		"significantly better than model0+ucb(beta=2). It is tied with model0+ucb(beta=1): the 8 seeds":   twins,
		"With 5 seeds the paired tests must call every pair a tie: among 7 methods they need at least 10": newFake(7, 3, 5, 5),
	} {
		if got := analyse(f.store(t)).verdict(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHeatMapHoldsOnlyMethodsThatCross(t *testing.T) {
	f := newFake(7, 1, 1, 3) // the last is alone in its row
	f.Methods = append(f.Methods, results.Method{Name: "twin", Record: f.Methods[0].Record}, results.Method{Name: "whole", Record: []byte(`{"optimizer":{"name":"tpe"}}`)},
		results.Method{Name: "other", Record: []byte(`{"surrogate":{"name":"model2"},"acquisition":{"name":"ucb","options":{"beta":1,"same":true}},"batch":"liar"}`)})
	group := analyse(f.store(t)).crossed()
	_, rows := distinct(group, 0)
	_, columns := distinct(group, 1)
	if got := strings.Join(slices.Concat(rows, columns), "; "); len(group) != 6 || got != "model0; model1; ucb (beta=0); ucb (beta=1); ucb (beta=2)" {
		t.Errorf("got %d methods in %s", len(group), got)
	}
}

func TestOnlyTimingsChangeOnARerun(t *testing.T) {
	f := mixed()
	first, edit := written(t, f.store(t)), f.edit
	f.File, f.edit = "../elsewhere.yaml", func(m, i int, run *results.Run) bool {
		for n := range run.Trials {
			run.Trials[n].Suggesting *= float64(2 + n + m)
		}
		return edit(m, i, run)
	}
	timed := regexp.MustCompile(`^report\.html$|-time\b|/overhead\.`) // as docs/reports.md says
	for name, content := range written(t, f.store(t)) {
		if same := content == first[name]; same == timed.MatchString(name) {
			t.Errorf("%s has the same bytes: %v", name, same)
		}
	}
	if _, err := zip.NewReader(strings.NewReader(first[ExportFile]), int64(len(first[ExportFile]))); err != nil {
		t.Error(err)
	}
}

func TestEarlierFilesGoAway(t *testing.T) {
	const edited = "figures/regret-edited.svg"
	f := newFake(6, 25, 9, 2)
	f.Workers, f.edit = 2, func(m, i int, run *results.Run) bool { return i > 0 }
	large, small := f.store(t), newFake(1, 1, 1, 1).store(t)
	want := append(slices.Collect(maps.Keys(written(t, small))), edited)
	written(t, large)
	check(t, os.WriteFile(large.Folder.Path(edited), nil, 0o666))
	small.Folder = large.Folder
	if got := slices.Sorted(maps.Keys(written(t, small))); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("got %v, want %v", got, want)
	}
	check(t, RemoveExperiment(small.Folder))
	if got := slices.Sorted(maps.Keys(filesIn(t, small.Folder))); !slices.Equal(got, []string{edited, results.ReportFile}) {
		t.Errorf("%v are left", got)
	}
}

func TestNamesStayTextInSVG(t *testing.T) {
	decoder := xml.NewDecoder(strings.NewReader(string(items(Experiment(named().store(t)))["figures/rank"].Figure.SVG())))
	lacking := slices.Clone(awkward)
	for token, err := decoder.Token(); !errors.Is(err, io.EOF); token, err = decoder.Token() {
		check(t, err)
		if text, ok := token.(xml.CharData); ok {
			lacking = slices.DeleteFunc(lacking, func(name string) bool { return name == string(text) })
		}
	}
	if len(lacking) > 0 {
		t.Errorf("the legend lacks %q", lacking)
	}
}

func TestAFailingProgramsOutputIsOnlyInTheCSVFile(t *testing.T) {
	const message = "exit status 1\ndenied for hf_abc123"
	if cell := messageCell(message); cell.Shown != "exit status 1" || cell.Values[0] != message {
		t.Errorf("got %+v", cell)
	}
}
