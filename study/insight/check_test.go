package insight

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/studytest"
)

func learnerOf(t *testing.T, s studytest.Study) learner {
	return NewAnalyst(s.Study, s.Forecaster()).learner(t.Context(), "y")
}

func checked(t *testing.T, s studytest.Study, results []study.Trial, learn learner) Check {
	t.Helper()
	c, err := check(s.Spec, "y", results, learn)
	studytest.Check(t, err)
	return c
}

func TestNoiseIsToldFromSignal(t *testing.T) {
	const studies, size = 6, 30
	for _, surrogate := range []string{"", "method: {surrogate: randomforest, acquisition: ei}"} {
		noise := studytest.Open(t, cube+minimizeY+surrogate)
		noise.Measure(noise.Sample(studies*size), func(space.Setting) []float64 { return []float64{noise.Rand.NormFloat64()} })
		smooth := measured(t, cube+minimizeY+surrogate, studies*size, func(x space.Setting) float64 { return math.Sin(3*x[0]) + x[1]*x[1] })
		learn := learnerOf(t, noise)
		for i := range studies {
			if c := checked(t, noise, noise.Trials()[i*size:][:size], learn); c.Verdict() == Better || c.Folds != size {
				t.Errorf("%q learns noise in %d folds: skill %.2f, correlation %.2f", surrogate, c.Folds, c.Skill, c.Correlation)
			}
			if c := checked(t, smooth, smooth.Trials()[i*size:][:size], learn); c.Verdict() != Better || c.IsOverconfident() {
				t.Errorf("%q fails on a smooth function: skill %.2f, correlation %.2f, coverage %.2f", surrogate, c.Skill, c.Correlation, c.Coverage(0.95))
			}
		}
	}
}

// Here each setting has a random value. Its other results, or the fidelity alone, would give it away.
func TestASettingIsHeldOutWhole(t *testing.T) {
	for yaml, variants := range map[string][]space.Setting{
		"noisy: true":                          {{}, {}, {}},
		"fidelity: {name: n, low: 1, high: 9}": {{1}, {3}, {9}},
	} {
		s := studytest.Open(t, cube+minimizeY+yaml)
		var settings []space.Setting
		values := map[float64]float64{}
		for _, setting := range s.Sample(20) {
			values[setting[0]] = s.Rand.NormFloat64()
			for _, variant := range variants {
				settings = append(settings, slices.Concat(setting[:3], variant))
			}
		}
		s.Measure(settings, func(x space.Setting) []float64 {
			return []float64{values[x[0]] + 0.01*s.Rand.NormFloat64() - 2*s.Spec.Effort(x)}
		})
		learn := learnerOf(t, s)
		c := checked(t, s, s.Trials(), func(from []study.Trial, at []space.Setting) (loop.Forecast, error) {
			if len(from) != 57 || len(at) != 3 || slices.ContainsFunc(from, func(t study.Trial) bool { return t.Setting[0] == at[0][0] }) {
				t.Errorf("%s: %v are predicted from %d results", yaml, at, len(from))
			}
			return learn(from, at)
		})
		if c.Settings != 20 || c.Folds != 20 || len(c.Held) != 60 || c.Verdict() != NoBetter {
			t.Errorf("%s: %d settings in %d folds give the skill %.2f and the correlation %.2f", yaml, c.Settings, c.Folds, c.Skill, c.Correlation)
		}
	}
}

func TestAHeldResultCannotAffectItsPrediction(t *testing.T) {
	var predictions []Prediction
	for _, last := range []string{"y=1", "y=1e6"} {
		s := measured(t, cube+minimizeY, 9, ishigami)
		s.Record(false, "", "a=0.5", "b=0.5", "c=0.5", last)
		predictions = append(predictions, checked(t, s, s.Trials(), learnerOf(t, s)).Held[9].Prediction)
	}
	if predictions[0] != predictions[1] {
		t.Errorf("got %v", predictions)
	}
}

func TestIntervalsIncludeNoise(t *testing.T) {
	for _, goal := range []string{"minimize", "maximize"} {
		s := studytest.Open(t, cube+"objectives: {y: "+goal+"}")
		s.Measure(s.Sample(120), func(x space.Setting) []float64 { return []float64{10*x[0] + s.Rand.NormFloat64()} })
		c := checked(t, s, s.Trials(), learnerOf(t, s))
		for _, p := range []float64{0.5, 0.9} {
			if math.Abs(c.Coverage(p)-p) > 3*math.Sqrt(p*(1-p)/120) {
				t.Errorf("%s: the intervals for %v hold %v", goal, p, c.Coverage(p))
			}
		}
		for _, h := range c.Held {
			if h.IsInside(0.95) != (h.Low <= h.Measured && h.Measured <= h.High) || h.Below < 0.5 != (h.Measured < h.Median) {
				t.Errorf("%s: %v has the probability %v under %v", goal, h.Measured, h.Below, h.Prediction)
			}
		}
	}
}

func TestALoneDifferentResultCounts(t *testing.T) {
	s := measured(t, cube+minimizeY, 7, func(space.Setting) float64 { return 2 })
	s.Record(false, "", "a=0.5", "b=0.5", "c=0.5", "y=3")
	c := checked(t, s, s.Trials(), learnerOf(t, s))
	if last := c.Held[7]; last.Median != 2 || last.IsInside(0.99) || c.Verdict() == Better {
		t.Errorf("got %+v and the verdict %v", last.Prediction, c.Verdict())
	}
}

func TestScores(t *testing.T) {
	var held []Held
	for i, y := range []float64{1, 2, 2, 4, 7, 9, 9, 3} {
		held = append(held, Held{Measured: y, Prediction: Prediction{Median: []float64{2, 1, 3, 3, 8, 6, 7, 0}[i]}, guess: 5})
	}
	// The references are SciPy's spearmanr and binom.ppf.
	if r, s := correlation(studytest.Load(t, cube+minimizeY), held), skill(held); math.Abs(r-0.7091039322395568) > 1e-12 || math.Abs(s-(1-27./75)) > 1e-12 {
		t.Errorf("the correlation is %v, and the skill %v", r, s)
	}
	for p, want := range map[float64][2]float64{0.5: {14, 26}, 0.95: {35, 40}} {
		if low, high := (Check{Settings: 40}).Chance(p); low != want[0]/40 || high != want[1]/40 {
			t.Errorf("chance gives %v to %v for %v", low, high, p)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for want, c := range map[Verdict]Check{
		Untested:  {Settings: 4},
		NoBetter:  {Settings: 30, Folds: 30, Skill: 0.01, Correlation: 0.2},
		OrderOnly: {Settings: 30, Folds: 30, Skill: -0.2, Correlation: 0.8},
		Unproven:  {Settings: 6, Folds: 6, Skill: 0.5, Correlation: 0.8},
		Better:    {Settings: 30, Folds: 30, Skill: 0.5, Correlation: 0.8},
	} {
		if c.Verdict() != want {
			t.Errorf("%+v gives %v, want %v", c, c.Verdict(), want)
		}
	}
	for misses, want := range map[int]bool{0: false, 6: false, 12: true} {
		c := Check{Settings: 40, Folds: 40, Held: slices.Repeat([]Held{{Below: 0.3}}, 40)}
		if clear(c.Held[:misses]); c.IsOverconfident() != want {
			t.Errorf("%d misses give %v", misses, !want)
		}
	}
}
