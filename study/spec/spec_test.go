package spec

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/outcome"
)

func load(t *testing.T, text string) (*Study, error) {
	path := filepath.Join(t.TempDir(), "s.yaml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func TestTaskAndItsValues(t *testing.T) {
	s, err := load(t, `
parameters:
  lr: {type: float, low: 1e-5, high: 1e-1, log: true, prior: 1e-3}
  layers: {type: int, low: 1, high: 8, prior: {center: 2, confidence: high}}
  width: {type: ordinal, values: [512, 64], prior: 512}
  solver: {type: choice, values: [adam, 1.10], prior: {center: 1.10, confidence: Low}}
fidelity: {name: epochs, low: 1, high: 81}
objectives: {loss: {goal: minimize, reference: 1}, yield (%): maximize}
outcomes: [latency, memory, cost]
constraints: [layers <= 6, 10 <= yield (%) < 90, 2*latency <= 10*layers, memory <= epochs]
stop: {cost: 500, target: {Yield (%): 80, loss: 0.5}}
`)
	if err != nil {
		t.Fatal(err)
	}
	task := s.Task()
	setting, values := space.Setting{0.01, 3, 64, 0, 9}, outcome.Values{"loss": 2, "yield (%)": 50, "yield (%)_se": 1, "latency": 20, "latency_se": 0.25, "cost": 7}
	trial := s.Measured(setting, values)
	for got, want := range map[string]string{
		fmt.Sprint(task.Priors):                                       "[{lr 0.001 } {layers 2 high} {width 512 } {solver 1 low}]",
		strings.Join(task.Constraints, "; "):                          "10 <= yield (%); yield (%) < 90; 2*latency <= 10*layers; memory <= epochs",
		fmt.Sprint(*task.Objectives[0].Reference, task.Objectives[1]): "1 {yield (%) true <nil>}",
		fmt.Sprintln(task.Fidelity, task.Costs, task.CostBudget):      "epochs true 500\n",
		fmt.Sprint(s.Stop.Target, s.Outcomes.Needed):                  "[0.5 80] [cost latency memory]",
		fmt.Sprint(trial.Outcomes, trial.Errors, trial.Cost):          "[2 50 -40 -40 10 NaN] [NaN 1 1 1 0.5 NaN] 7",
		fmt.Sprint(s.Unmet(setting, values), s.Unmeasured(values)):    "[2 3]memory",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

const plain = "parameters: {x: {type: float, low: 0, high: 1}}\nobjectives: {y: minimize}\n"

func TestFidelityIsWholeIfItsBoundsAre(t *testing.T) {
	for keys, want := range map[string]space.Type{
		"low: 1, high: 81": space.TypeInt, "low: 0.1, high: 1": space.TypeFloat, "low: 1, high: 81, type: float": space.TypeFloat,
	} {
		if s, err := load(t, plain+"fidelity: {name: n, "+keys+"}"); err != nil || s.Fidelity.Type != want || !s.Fidelity.Log {
			t.Errorf("%s gave %+v, %v", keys, s, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	with := func(p string) string { return "objectives: {y: minimize}\nparameters: {x: {" + p + "}}\n" }
	const two = "parameters: {x: {type: float, low: 0, high: 1}}\nobjectives: {y: minimize, z: maximize}\n"
	const epochs = "fidelity: {name: n, low: 1, high: 9}\n"
	for text, want := range map[string]string{
		with("type: int, low: 1, high: 10.000"):                                 "high: 10.000 could mean 10 or 10000",
		two + "outcomes: a, b":                                                  `"a, b" has a comma; write a list in brackets`,
		two + "constraints:\n- x <= 0,5":                                        "write numbers with a decimal point",
		two + "constraints: [x ≤ 0.5]":                                          "to compare, write",
		two + "constraints: [x < 50%]":                                          "without the % sign",
		with("type: float, low: 0, high: 1, prior: 2"):                          ":2: parameters.x.prior: x=2 lies outside 0 to 1",
		with("type: int, low: 1, high: 9, log: true, prior: {center: 0}"):       "parameters.x.prior.center: 0 cannot be put on a log scale",
		with("type: ordinal, values: [8, 16], prior: 32"):                       "x=32 lies outside 8 to 16",
		with("type: choice, values: [adam, sgd], prior: adan"):                  `did you mean "adam"`,
		with("type: float, low: 0, high: 1, prior: {confidence: low}"):          `the key "center" is missing`,
		with("type: float, low: 0, high: 1, prior: {centre: 1}"):                `did you mean "center"`,
		with("type: float, low: 0, high: 1, prior: .nan"):                       "is not a number",
		with("type: float, low: 0, high: 1, when: n > 3") + epochs:              ":3: fidelity: a setting must be able to go on to any n",
		plain + epochs + "constraints: x * n < 5":                               "neither a condition nor a constraint",
		plain + "fidelity: {name: x, low: 1, high: 9}":                          `:3: fidelity.name: "x" cannot be both a parameter and the fidelity`,
		plain + "fidelity: {name: n, low: 0, high: 9}":                          "fidelity.low",
		plain + "fidelity: {name: n, low: 9, high: 1}":                          "fidelity.low: low (9) is above high (1)",
		plain + "fidelity: {name: n, low: 9, high: 9}":                          "fidelity.high: high must be above low",
		plain + "fidelity: {name: n, low: 0.5, high: 9, type: int}":             "must be a whole number",
		plain + "constraints:\n  - x < 1\n  - y == 1":                           `:5: constraints: in "y == 1": an equality on the outcome y cannot be modelled`,
		plain + "constraints: latency < 1":                                      `"latency" is not a parameter or a listed outcome`,
		plain + "method: {schedule: halving}":                                   ":3: method.schedule: it has no effect without a fidelity",
		plain + "method: {optimizer: random, schedule: {eta: 2}}":               "method.schedule: it has no effect without a fidelity",
		strings.Replace(plain, "minimize", "{goal: minimize, reference: 0}", 1): ":2: objectives.y.reference: it has no effect on a single objective",
		plain + "stop: {cost: 0}":                                               "stop.cost",
		plain + "outcomes: Cost\nstop: {cost: 5}":                               `:4: stop.cost: this would not add up "Cost"`,
		strings.Replace(two, "z:", "cost:", 1) + "stop: {cost: 5}":              `this would not add up "cost"`,
		"seeds: 1\nproblems: [branin]":                                          "this is an experiment, not a study",
		plain + "stop: {target: low}":                                           "stop.target",
		two + "stop: {target: 1}":                                               "stop.target: give a value for each objective: {y: VALUE, z: VALUE}",
		two + "stop: {target: {y: 1}}":                                          "the objective z has no target",
		two + "stop: {target: {y: 1, z: 1, w: 1}}":                              `"w" is not an objective`,
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %q", text, err, want)
		}
	}
}
