package outcome

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"
)

var names = Names{Objectives: []string{"loss"}, Others: []string{"time"}}

var results = map[string]Values{
	"-7.5e-05":                      {"loss": -7.5e-05},
	" .98\r":                        {"loss": 0.98},
	"+1E3":                          {"loss": 1000},
	"−2":                            {"loss": -2},
	`{"Loss": 1, "model": [1, {}]}`: {"loss": 1},
	`{"loss": "0.5", "time": null}`: {"loss": 0.5},
	"{\n \"loss\": 1,\n \"loss_se\": 0.1, \"time\": 3\n}": {"loss": 1, "loss_se": 0.1, "time": 3},
	`{"loss": 1, "time": -Infinity, "time_se": 1}`:        {"loss": 1},
	`{"LOSS": 2, "loss": 1, "loss_se": NaN}`:              {"loss": 1},
}

var mistakes = map[string]string{
	"":                           "empty",
	"1,5":                        "decimal point",
	"loss: 1":                    `not a number; a result is a number alone, or JSON such as {"loss": 0.5}`,
	"1 2":                        "not a number",
	"1_000":                      "not a number",
	"0x10p0":                     "not a number",
	"-nan":                       "loss is NaN",
	"1e999":                      "loss is +Inf",
	`{"loss": NaN}`:              "loss is NaN",
	`{"time": 1}`:                `has no "loss"`,
	`{'loss': 1}`:                `JSON such as {"loss": 0.5}`,
	`{"loss": 1`:                 "not JSON",
	`{"loss": [1]}`:              "loss: \"[1]\" is not a number",
	`{"loss": 1, "loss_se": -1}`: "cannot be negative",
}

func TestParse(t *testing.T) {
	for text, want := range results {
		if got, err := names.Parse(text); err != nil || !maps.Equal(got.Values, want) {
			t.Errorf("%q gave %v, %v; want %v", text, got, err, want)
		}
	}
	for text, want := range mistakes {
		if got, err := names.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, %v; want an error with %q", text, got, err, want)
		}
	}
}

func TestFlawsKeepTheRest(t *testing.T) {
	names := Names{Objectives: []string{"loss"}, Others: []string{"time", "cost"}, Needed: []string{"time"}}
	for text, flaw := range map[string]string{
		"1":                         `has no "time"`,
		`{"loss": 1, "cost": -1}`:   `has no "time"`,
		`{"loss": 1, "time": null}`: "",
		`{"loss": 1, "time": NaN, "cost": 0, "cost_se": 1}`: "cost is 0",
	} {
		got, err := names.Parse(text)
		if err != nil || !maps.Equal(got.Values, Values{"loss": 1}) || !strings.Contains(got.Flaw, flaw) || flaw == "" && got.Flaw != "" {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
}

// FuzzParse checks that whatever is accepted is a whole result, which reads back from JSON.
func FuzzParse(f *testing.F) {
	for text := range results {
		f.Add(text)
	}
	for text := range mistakes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		result, err := names.Parse(text)
		if err != nil {
			return
		}
		values := result.Values
		written, err := json.Marshal(values)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := names.Parse(string(written)); err != nil || !maps.Equal(again.Values, values) {
			t.Errorf("%v came back as %v, %v", values, again, err)
		}
	})
}
