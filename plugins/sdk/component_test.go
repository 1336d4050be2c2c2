package sdk

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core"
)

type kernel string

type shared struct {
	Trees int `option:"trees" min:"1" max:"5000"`
}

type inert struct{}

func (inert) Fit(context.Context, core.Data) (core.Fit, error) { return core.Fit{}, nil }

type model struct {
	inert
	shared
	Beta   float64 `option:"beta" min:"0" doc:"a weight"`
	Kernel kernel  `option:"kernel" enum:"rbf, matern"`
	Smooth bool    `option:"smooth"`
	Label  string  `option:"label"`
	hidden int
}

func (m *model) Validate() error {
	if m.Smooth && m.Kernel != "rbf" {
		return errors.New("only rbf is smooth")
	}
	return nil
}

var defaults = model{shared: shared{Trees: 10}, Beta: 2, Kernel: "rbf", hidden: 7}

func TestDescribe(t *testing.T) {
	got, err := Surrogate("m", "A model.", defaults).WithVersion("2").Describe()
	want := Description{Kind: KindSurrogate, Name: "m", Version: "2", Doc: "A model.", Options: []Option{
		{Name: "trees", Default: 10, Min: new(1.0), Max: new(5000.0)},
		{Name: "beta", Doc: "a weight", Default: 2.0, Min: new(0.0)},
		{Name: "kernel", Default: "rbf", Enum: []string{"rbf", "matern"}},
		{Name: "smooth", Default: false},
		{Name: "label", Default: ""},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestNewCopiesTheDefaults(t *testing.T) {
	options := map[string]string{"trees": "010", "beta": "1e-3", "kernel": "matern", "label": "1.10"}
	want := model{shared: shared{Trees: 10}, Beta: 1e-3, Kernel: "matern", Label: "1.10", hidden: 7}
	if got, err := New[model](Surrogate("m", "", defaults), options); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	original := defaults
	if got, err := New[*model](Surrogate("m", "", &original), options); err != nil || *got != want || original != defaults {
		t.Errorf("got %+v, %v, and the defaults became %+v", got, err, original)
	}
	if got, err := New[model](Surrogate("m", "", defaults), map[string]string{"trees": "1e3", "smooth": "True"}); err != nil || got.Trees != 1000 || !got.Smooth {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := New[core.Optimizer](Surrogate("m", "", defaults), nil); err == nil {
		t.Error("a surrogate passed for an optimizer")
	}
	if _, err := New[model](Surrogate("m", "", defaults), map[string]string{"smooth": "true", "kernel": "matern"}); err == nil {
		t.Error("Validate was not called")
	}
}

type suggestFunc func() float64

func (f suggestFunc) Suggest(context.Context, core.History) (core.Proposal, error) {
	return core.Proposal{Point: []float64{f()}}, nil
}

func TestFuncComponent(t *testing.T) {
	f, err := New[suggestFunc](Optimizer("f", "", suggestFunc(func() float64 { return 4 })), nil)
	if err != nil || f() != 4 {
		t.Error(err)
	}
}

func TestBadOptions(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"tres", "1", `option tres: m has no such option; did you mean "trees"?`},
		{"trees", "10.7", `option trees: "10.7" is not a whole number`},
		{"trees", "1e30", `option trees: "1e30" is not a whole number`},
		{"trees", "0", "option trees: 0 is below the minimum of 1"},
		{"trees", "5001", "option trees: 5001 is above the maximum of 5000"},
		{"beta", "nan", `option beta: "nan" is not a finite number`},
		{"beta", "1,5", `option beta: "1,5" is not a finite number`},
		{"beta", "", `option beta: "" is not a finite number`},
		{"smooth", "no", `option smooth: "no" is neither true nor false`},
		{"kernel", "matren", `option kernel: unknown value "matren"; did you mean "matern"?`},
	} {
		_, err := New[model](Surrogate("m", "", defaults), map[string]string{test.name: test.text})
		if mistake, ok := errors.AsType[*OptionError](err); !ok || mistake.Option != test.name || err.Error() != test.want {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestBadDeclarations(t *testing.T) {
	for want, value := range map[string]core.Surrogate{
		"is nil": (*model)(nil),
		"not a []int": struct {
			inert
			A []int `option:"a"`
		}{},
		"must be exported": struct {
			inert
			a int `option:"a"`
		}{a: 1},
		"not by pointer": struct {
			inert
			*shared
		}{},
		"reserved": struct {
			inert
			A int `option:"name"`
		}{},
		"used twice": struct {
			model
			A int `option:"beta"`
		}{model: defaults},
		"default is illegal": model{},
		`min "one"`: struct {
			inert
			A int `option:"a" min:"one"`
		}{},
		"only a string": struct {
			inert
			A int `option:"a" enum:"1,2"`
		}{},
	} {
		if _, err := Surrogate("m", "", value).Describe(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDeclarationCheck(t *testing.T) {
	x, y := []Parameter{{Name: "x", Type: Float}}, []Objective{{Name: "y"}}
	with := func(fidelity Parameter) Declaration {
		return Declaration{Parameters: append(x, fidelity), Objectives: y, Fidelity: "epochs"}
	}
	for want, d := range map[string]Declaration{
		`name "y" is empty or used twice`: {Parameters: x, Objectives: y, Constraints: []string{"y"}},
		"y has a reference":               {Parameters: x, Objectives: []Objective{{Name: "y", Reference: new(1.0)}}},
		"reference of z is +Inf":          {Parameters: x, Objectives: append(y, Objective{Name: "z", Reference: new(math.Inf(1))})},
		"no parameter but its fidelity":   {Parameters: x, Objectives: y, Fidelity: "x"},
		`did you mean "epoch"`:            with(Parameter{Name: "epoch", Type: Int, Low: 1, High: 9}),
		"0 < low < high":                  with(Parameter{Name: "epochs", Type: Int, High: 9}),
		"without a step":                  with(Parameter{Name: "epochs", Type: Int, Low: 1, High: 9, Step: 2}),
		"no parameter":                    {Objectives: y},
		"no objective":                    {Parameters: x},
		`did you mean "float"`:            {Parameters: []Parameter{{Name: "x", Type: "flaot"}}, Objectives: y},
		"used twice":                      {Parameters: x, Objectives: []Objective{{Name: "x"}}},
		"several objectives":              {Parameters: x, Objectives: append(y, Objective{Name: "z"}), Optimum: new(1.0)},
	} {
		if err := d.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
