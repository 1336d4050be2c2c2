package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// testBuiltins serves components from two processes.
func testBuiltins() []Builtin {
	return []Builtin{
		{Name: "models", Components: []sdk.Component{sdk.Surrogate("plane", "A plane.", plane{Slope: 1}).WithVersion("3")}},
		{Name: "others", Components: []sdk.Component{
			sdk.Acquisition("gap", "Distance below the first point's mean.", &gap{}),
			sdk.Optimizer("echo", "Returns its history as its state.", echo{}),
			sdk.Problem("bowl", "A bowl.", bowl{}),
		}},
	}
}

// misbehave does what a test has asked of a plugin.
func misbehave(order string) error {
	switch order {
	case "error":
		return errors.New("singular matrix \xff")
	case "panic":
		panic("index out of range")
	case "exit":
		fmt.Fprint(os.Stderr, "last words")
		os.Exit(3)
	case "hang":
		time.Sleep(time.Hour)
	case "spin":
		for began := time.Now(); time.Since(began) < 30*time.Second; {
		}
	case "print":
		fmt.Println("to stdout")
		fmt.Fprintln(os.Stderr, `{"@message": 1, "@level": []}`)
	case "flood":
		fmt.Print(strings.Repeat("a short line\n", 200_000), strings.Repeat("x", 8<<20), "\nthe end\n")
		os.Exit(1)
	}
	return nil
}

// plane takes its orders from Data.State.
type plane struct {
	Slope float64 `option:"slope" min:"0" max:"10" doc:"steepness"`
	Plain bool    `option:"plain"`
}

func (p plane) Validate() error {
	if p.Slope == 7 {
		return &sdk.OptionError{Option: "slope", Err: errors.New("7 is unlucky")}
	}
	return nil
}

func (p plane) Traits() core.Traits {
	if p.Plain {
		return core.Traits{}
	}
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Covariance, "from_the_future"}}
}

func (p plane) Fit(_ context.Context, data core.Data) (core.Fit, error) {
	order := string(data.State)
	fit := core.Fit{Model: planeModel{p.Slope, data.Y[0], order}, Noise: 0.25}
	switch order {
	case "describe":
		fit.Warp, fit.LengthScales = core.Warp{From: []float64{0, 1}, To: []float64{0, 2}}, []float64{1, 2}
		fit.State, fit.Note = fmt.Appendf(nil, "%#v", data), "a note"
	case "surroundings":
		input, err := io.ReadAll(os.Stdin)
		fit.Note = fmt.Sprintf("stdin=%q,%v\n%s\n", input, err, strings.Join(os.Environ(), "\n"))
	case "pid":
		fit.Note = fmt.Sprint(os.Getpid())
	case "no model":
		fit.Model = nil
	}
	return fit, misbehave(order)
}

type planeModel struct {
	slope, level float64
	order        string
}

func (m planeModel) Predict(_ context.Context, q core.Query) (core.Prediction, error) {
	n, against := q.X.Len(), q.Against.Len()
	p := core.Prediction{Mean: make([]float64, n), Std: make([]float64, n)}
	for i := range n {
		p.Mean[i], p.Std[i] = m.level+m.slope*q.X.Row(i)[0], 0.1
		for j := range against {
			p.Cov = append(p.Cov, q.X.Row(i)[0]*q.Against.Row(j)[0])
		}
	}
	if q.Gradients {
		p.MeanGrad, p.StdGrad = q.X.Data, make([]float64, len(q.X.Data))
		for k := range against * len(q.X.Data) {
			p.CovGrad = append(p.CovGrad, float64(k))
		}
	}
	switch m.order {
	case "predict nan":
		p.Mean[0] = math.NaN()
	case "predict short":
		p.Std = p.Std[1:]
	}
	return p, misbehave(strings.TrimPrefix(m.order, "predict "))
}

// gap takes its orders from its option.
type gap struct {
	Order string `option:"order"`
}

func (*gap) Traits() core.Traits { return core.Traits{Provides: []core.Capability{core.Gradients}} }

func (g *gap) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	model, query := s.Objectives[len(s.Objectives)-1].Model, core.Query{X: s.X.Slice(0, 1)}
	switch g.Order {
	case "wrong width":
		query.X.Dim = 1
	case "gradients":
		query.Gradients = true
	case "draw":
		query.Draw = 1
	case "draw against":
		query.Draw, query.Against = 1, s.X
	case "plan a draw":
		return core.Plan{Scorer: core.Formula(nil), Draw: 1}, nil
	}
	first, err := model.Predict(ctx, query)
	for g.Order == "ask for ever" && err == nil {
		_, err = model.Predict(ctx, query)
	}
	if err != nil && g.Order != "ignore errors" {
		return core.Plan{}, err
	}
	score := core.Formula(func(mean, std float64) (float64, float64, float64) {
		if g.Order == "late query" {
			_, err := model.Predict(ctx, query)
			panic(err)
		}
		return first.Mean[0] - mean + std, -1, 1
	})
	return core.Plan{Scorer: score, Scale: core.Logarithmic, Against: s.X.Slice(0, 1)}, misbehave(g.Order)
}

// echo takes its orders from History.State.
type echo struct{}

func (echo) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	h.Journal = nil // each end has its own
	return core.Proposal{Point: make([]float64, len(h.Columns)), State: fmt.Appendf(nil, "%+v", h)}, misbehave(string(h.State))
}

// bowl takes its orders from its choice.
type bowl struct{}

func (bowl) Declare(context.Context) (sdk.Declaration, error) {
	return sdk.Declaration{
		Parameters: []sdk.Parameter{
			{Name: "order", Type: sdk.Choice, Values: []string{"", "fail", "nan", "two", "slow"}},
			{Name: "x", Type: sdk.Float, Low: 1, High: 9, Step: 0.5, Log: true, When: `order == ""`},
		},
		Objectives: []sdk.Objective{{Name: "depth", Maximize: true}},
		Optimum:    new(0.0),
	}, nil
}

func (bowl) Evaluate(_ context.Context, setting []sdk.Value, seed core.Seed) (sdk.Result, error) {
	switch setting[0].Text {
	case "fail":
		return sdk.Result{Failure: fmt.Sprintf("%+v", setting)}, nil
	case "nan":
		return sdk.Result{Values: []float64{math.NaN()}}, nil
	case "two":
		return sdk.Result{Values: []float64{1, 2}}, nil
	case "slow":
		time.Sleep(50 * time.Millisecond)
	}
	return sdk.Result{Values: []float64{float64(seed) - setting[1].Number*setting[1].Number}}, nil
}
