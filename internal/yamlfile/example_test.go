package yamlfile_test

import (
	"fmt"

	"github.com/bolab-project/bolab/internal/yamlfile"
)

func Example() {
	type parameter struct {
		Low  float64 `yaml:"low,required"`
		High float64 `yaml:"high,required"`
	}
	study := struct {
		Budget     int                     `yaml:"budget" min:"1" doc:"The number of trials."`
		Parameters yamlfile.Map[parameter] `yaml:"parameters,required"`
	}{Budget: 50}

	const text = `parameters:
  lr:
    low: 1
    high: 1e-3
`
	if err := yamlfile.Parse("study.yaml", []byte(text), &study); err != nil {
		fmt.Println(err)
	}
	for _, p := range study.Parameters {
		if p.Value.High <= p.Value.Low {
			fmt.Println(p.Key("high").Errorf("must be above low"))
		}
	}
	fmt.Println(yamlfile.Parse("typos.yaml", []byte("budget: 10.7\nparams:"), &study))
	// Output:
	// study.yaml:4: parameters.lr.high: must be above low
	// typos.yaml:1: budget: expected a whole number, found "10.7"
	// typos.yaml:2: unknown key "params"; did you mean "parameters"?
}
