package service

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bolab-project/bolab/internal/pgtest"
	"github.com/bolab-project/bolab/study/store"
)

func TestAskAndTell(t *testing.T) {
	t.Parallel()
	c := start(t, Config{})
	c.create("a", atRandom+"budget: 4\noutcomes: [z]\n")
	c.equal(c.do("GET a/best", "").trials, "[]")
	c.equal(numbers(c.do("POST a/ask", `{"count": 3}`).trials), "[1 2 3]")
	c.equal(c.do("POST a/trials/1/tell", `{"value": 0.30000000000000004, "outcomes": {"y_se": 5e-324, "z": 1e308}}`).Trial.Outcomes,
		"map[y:0.30000000000000004 y_se:5e-324 z:1e+308]")
	c.equal(c.do("POST a/trials/2/tell", `{"outcomes": {"y": null}, "note": "NaN"}`).Trial.State, "failed")
	c.equal(c.do("POST a/trials/3/tell", `{"value": -1, "parameters": {"x": 7}}`).Remarks, "[note: x=7 lies outside 0 to 1, so the trial cannot be the best]")
	last := c.do("POST a/ask", `{"count": 2, "fix": {"x": 0.25}}`)
	c.equal(fmt.Sprint(last.trials[0].Parameters, len(last.trials), last.Stop), "map[x:0.25] 1budget reached: 4 of 4 trials")
	c.equal(c.do("POST a/ask", "").trials, "[]")
	c.equal(numbers(c.do("GET a/best", "").trials), "[1]")
	c.equal(numbers(c.do("GET a/trials?state=failed&state=pending", "").trials), "[2 4]")
	page := c.do("GET a/trials?after=1&limit=2", "")
	c.equal(fmt.Sprint(numbers(page.trials), page.Next), "[2 3] 3")
	c.equal(c.do("GET a/trials?after=3", "").Next, "<nil>")
	c.equal(c.send("GET /v1/studies", "").Studies, "[{a 4 2 4 4 best y=0.3 (trial 1) }]")
}

func TestAddingSeveralIsAllOrNone(t *testing.T) {
	t.Parallel()
	c := start(t, Config{})
	c.create("a", atRandom)
	const sound = `{"parameters": {"x": 0.5}, "value": 1}, {"parameters": {"x": 0.25}, "failed": true}, {"parameters": {"x": 1}}`
	c.refused("POST a/add", `{"trials": [`+sound+`, {"parameters": {"z": 1}}]}`, 400, `entry 4: "z" is not a parameter`)
	c.refused("POST a/add", `{"trials": [`+sound+`, {"value": 1}]}`, 400, "entry 4: ")
	for range 2 {
		c.equal(strings.TrimSpace(c.do("POST a/add", `{"trials": [`+sound+`]}`, "Idempotency-Key", "k").text), `{"numbers":[1,2,3]}`)
		c.restart()
	}
	stored := c.do("GET a/trials", "").trials
	c.equal(fmt.Sprint(len(stored), " ", stored[0].State, " ", stored[1].State, " ", stored[2].State), "3 complete failed pending")
}

func TestCorrections(t *testing.T) {
	t.Parallel()
	c := start(t, Config{})
	c.create("a", atRandom)
	asked := c.do("POST a/ask", `{"count": 2}`).trials
	for range 2 {
		c.do("POST a/trials/1/tell", `{"value": 1}`)
	}
	c.refused("POST a/trials/1/tell", `{"value": 2}`, 409, "already complete with y=1; to correct it, set amend to true")
	for range 2 {
		c.do("POST a/trials/1/tell", `{"value": 2, "amend": true}`)
	}
	c.equal(c.do("POST a/trials/1/retract", `{"note": "spilt"}`).Trial.State, "retracted")
	history := c.do("GET a/trials/1", "").History
	c.equal(fmt.Sprint(len(history), history[0].Outcomes, history[1].Outcomes), "2 map[y:1] map[y:2]")

	c.equal(c.do("POST a/trials/2/abandon", "").Trial.State, "lost")
	c.equal(c.do("POST a/trials", `{"parameters": {"x": 0.5}}`).Trial.Note, "queued")
	c.equal(c.do("POST a/trials", `{"parameters": {"x": 0.6}, "failed": true}`).Trial.State, "failed")
	next := c.do("POST a/ask", `{"count": 2}`).trials
	c.equal(fmt.Sprint(next[0].Parameters, next[1].Parameters), fmt.Sprint("map[x:0.5] ", asked[1].Parameters))
}

func TestMistakesChangeNothing(t *testing.T) {
	t.Parallel()
	c := start(t, Config{})
	c.create("a", atRandom+"outcomes: [z]\nconstraints: [z < 1]\n")
	c.create("two", strings.Replace(atRandom, "y: minimize", "y: minimize, w: maximize", 1))
	c.refused("POST a/trials/1/tell", `{"value": 1}`, 404, "the study has 0 trials")
	c.do("POST two/ask", "")
	c.do("POST a/ask", "")
	before := c.do("GET a/trials", "").text
	for body, reason := range map[string]string{
		`{}`:                                     "y has no value",
		`{"value": 1}`:                           "the study needs z too; give it among the outcomes, as null if",
		`{"value": NaN}`:                         "invalid character",
		`{"value": "1"}`:                         "value: found an unsuitable string",
		`{"value": 1e999}`:                       "unsuitable number",
		`{"value": 1} {}`:                        "something follows",
		`{"value": 1`:                            "unexpected EOF",
		`[1]`:                                    "unsuitable array",
		`{"valeu": 1}`:                           `unknown field "valeu"; /openapi.json describes it`,
		`{"outcomes": {"yy": 1}}`:                `did you mean "y"`,
		`{"value": 1, "outcomes": {"y": 2}}`:     "given twice",
		`{"value": 1, "outcomes": {"y_se": -1}}`: "cannot be negative",
		`{"failed": true, "parameters": {"q": 1}}`:                        "not a parameter",
		`{"failed": true, "parameters": {"x": []}}`:                       "expected a number or text",
		`{"failed": true, "parameters": {"x": "Inf"}}`:                    "not a number",
		`{"failed": true, "note": "` + strings.Repeat("n", 17<<10) + `"}`: "longer than the limit",
		`{"parameters": {"x": "` + strings.Repeat("1", 1001) + `"}}`:      "longer than the limit",
	} {
		c.refused("POST a/trials/1/tell", body, 400, reason)
	}
	c.refused("POST two/trials/1/tell", `{"value": 1}`, 400, "several objectives")
	c.refused("POST a/trials", `{"value": 1}`, 400, "no value")
	c.refused("POST a/ask", `{"count": 0}`, 400, "from 1 to 1000")
	c.refused("POST a/ask", `{"count": 1001}`, 400, "from 1 to 1000")
	c.refused("POST a/ask", `{"count": 1.5}`, 400, "count")
	c.refused("POST a/ask", strings.Repeat(" ", maxBody+1), 413, "1 MiB")
	c.refused("GET a/trials?limit=1001", "", 400, "from 1 to 1000")
	c.refused("GET a/trials?state=done", "", 400, "not one of")
	c.refused("GET a/ask", "", 405, "takes POST")
	c.refused("GET a/other", "", 404, "no such path")
	c.refused("POST b/ask", "", 404, `no study named "b"`)
	for _, number := range []string{"0", "2", "-1", "x", "99999999999999999999"} {
		c.refused("GET a/trials/"+number, "", 404, "no trial")
	}
	c.equal(c.do("GET a/trials", "").text, before)
}

func TestRetriesMakeNoSecondTrial(t *testing.T) {
	t.Parallel()
	t.Run("file", func(t *testing.T) { testRetries(start(t, Config{})) })
	t.Run("postgres", func(t *testing.T) {
		c := start(t, Config{Store: must(store.Locate(pgtest.Start(t).NewDatabase(t), ""))})
		testRetries(c)
		// Another folder's service cannot reach that study by taking its name.
		other := start(t, Config{Store: c.config.Store})
		other.expect(other.try("a", atRandom), 409, "already a store")
		other.create("b", atRandom)
		other.equal(numbers(other.do("POST b/ask", "").trials), "[1]")
	})
}

func testRetries(c *client) {
	c.create("a", atRandom)
	add := func() any {
		return c.do("POST a/trials", `{"parameters": {"x": 0.5}}`, "Idempotency-Key", "k").Trial.Trial
	}
	ask := func() any { return numbers(c.do("POST a/ask", `{"count": 3}`, "Idempotency-Key", "k").trials) }
	c.equal(add(), "1")
	var together sync.WaitGroup
	for range 8 {
		together.Go(func() { c.equal(ask(), "[1 2 3]") })
	}
	together.Wait()
	c.do("POST a/trials/2/tell", `{"value": 1}`)
	c.restart()
	c.equal(ask(), "[1 2 3]")
	c.equal(add(), "1")
	c.equal(numbers(c.do("POST a/ask", `{"count": 3}`, "Idempotency-Key", "other").trials), "[4 5 6]")
	c.equal(numbers(c.do("POST a/ask", "", "Idempotency-Key", "k").trials), "[7]")
	c.equal(c.do("GET a/trials/2", "").Trial.Outcomes, "map[y:1]")
}

func TestLeasedTrialsAreLostWithTheService(t *testing.T) {
	t.Parallel()
	c := start(t, Config{})
	c.create("a", atRandom)
	leased := c.do("POST a/ask", `{"lease": true}`).trials[0]
	c.do("POST a/ask", "")
	c.equal(numbers(c.do("GET a/trials?state=pending", "").trials), "[1 2]")
	c.restart()
	c.equal(numbers(c.do("GET a/trials?state=pending", "").trials), "[2]")
	c.equal(c.do("POST a/ask", "").trials[0].Parameters, fmt.Sprint(leased.Parameters))
}

// Studies take turns in two pools, or in one place in memory, and each still gets the points that it would alone.
func TestSharingChangesNoSuggestion(t *testing.T) {
	t.Parallel()
	const steps = 8
	run := func(c *client, name string) (points []float64) {
		for range steps {
			points = append(points, c.step(name))
		}
		return points
	}
	alone := start(t, Config{Temporary: true})
	alone.create("a", plain)
	want := run(alone, "a")
	if !slices.ContainsFunc(want, func(x float64) bool { return math.Abs(x-0.3) < 0.02 }) {
		t.Errorf("the default method did not find 0.3: %v", want)
	}
	c := start(t, Config{Temporary: true, MaxOpen: 4})
	var together sync.WaitGroup
	for i := range 4 {
		c.create(fmt.Sprint(i), plain)
	}
	for i := range 4 {
		together.Go(func() { c.equal(run(c, fmt.Sprint(i)), fmt.Sprint(want)) })
	}
	together.Wait()

	c = start(t, Config{Temporary: true, MaxOpen: 1})
	c.create("a", plain)
	c.create("b", plain)
	for _, x := range want {
		c.equal([]float64{c.step("a"), c.step("b")}, fmt.Sprint([]float64{x, x}))
	}
	c.equal(len(c.service.library.open), "1")
}

func TestBest(t *testing.T) {
	t.Parallel()
	c := start(t, Config{Temporary: true})
	c.create("noisy", atRandom+"noisy: true\n")
	for i, y := range []float64{5.2, 4.8, 0.1, -0.1, 0.2, 0, 5.1, -0.5, 9.9, 5} {
		c.do("POST noisy/trials", fmt.Sprintf(`{"parameters": {"x": %v}, "value": %v}`, []float64{0, 0, .5, .5, .5, .5, 1, 1, 1, 1}[i], y))
	}
	best := c.do("GET noisy/best", "")
	c.equal(fmt.Sprint(best.trials[0].Parameters, best.Predicted[0].Trial.Parameters), "map[x:1] map[x:0.5]")
	if y := best.Predicted[0].Objectives["y"]; !(y["lower"] < y["mean"] && y["mean"] < y["upper"]) {
		t.Errorf("got the belief %v", y)
	}

	// The study's own names do not displace the record's.
	c.create("front", `{"parameters": {"feasible": {"type": "int", "low": 1, "high": 9}}, "objectives": {"note": "minimize", "w": "maximize"},
		"constraints": ["w < 5"], "fidelity": {"name": "continues", "low": 1, "high": 9}}`)
	add := func(n, note, w int) {
		c.do("POST front/trials", fmt.Sprintf(`{"parameters": {"feasible": %d, "continues": 9}, "outcomes": {"note": %d, "w": %d}, "note": "n"}`, n, note, w))
	}
	add(1, 0, 7)
	c.equal(c.do("GET front/best", "").Remarks, `[no trial is feasible yet: of 1 result, "w < 5" is met by 0]`)
	add(2, 2, 4)
	add(3, 1, 3)
	add(4, 3, 3)
	front := c.do("GET front/best", "").trials
	c.equal(fmt.Sprint(numbers(front), *front[0].Feasible, front[0].Note), "[3 2] truen")
}
