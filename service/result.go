package service

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
)

// result is what a request says of a trial.
type result struct {
	Value *float64 `json:"value"`
	// Outcomes holds nil for one that has no value, which for an objective means failure.
	Outcomes   map[string]*float64 `json:"outcomes"`
	Parameters map[string]any      `json:"parameters"`
	Failed     bool                `json:"failed"`
	Note       string              `json:"note"`
}

func (r result) report(file *spec.Study) (report study.Report, err error) {
	report = study.Report{Values: outcome.Values{}, Failed: r.Failed, Note: r.Note}
	if report.Setting, err = settingOf(file, r.Parameters); err != nil {
		return report, err
	}
	names, objectives := file.Outcomes.WithErrors(), file.Outcomes.Objectives
	for _, name := range slices.Sorted(maps.Keys(r.Outcomes)) {
		switch v := r.Outcomes[name]; {
		case !slices.Contains(names, name):
			return report, unknown(name, "an outcome", file.Outcomes.All())
		case v != nil:
			report.Values[name] = *v
		default:
			report.Values[name], report.Failed = math.NaN(), report.Failed || slices.Contains(objectives, name)
		}
	}
	if r.Value != nil {
		if len(objectives) > 1 {
			return report, malformed("there are several objectives, so give each of %.200q among the outcomes", objectives)
		}
		if _, twice := r.Outcomes[objectives[0]]; twice {
			return report, malformed("%s is given twice, as the value and among the outcomes", objectives[0])
		}
		report.Values[objectives[0]] = *r.Value
	}
	return report, checkNote(r.Note)
}

// settingOf returns the setting that has the given values, and NaN for the others and for nil.
func settingOf(file *spec.Study, values map[string]any) (setting space.Setting, err error) {
	setting = file.Blank()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		j := file.Space.Index(name)
		if j < 0 {
			return nil, unknown(name, "a parameter", file.Space.Names())
		}
		switch value := values[name].(type) {
		case nil:
		case []any, map[string]any:
			return nil, malformed("%s: expected a number or text", name)
		default:
			text := fmt.Sprint(value)
			if len(text) > maxWord {
				return nil, malformed("%s: the value is longer than the limit of %d bytes", name, maxWord)
			}
			if setting[j], err = file.Space.Parse(j, text); err != nil {
				return nil, malformed("%s: %w", name, err)
			}
		}
	}
	return setting, nil
}

func unknown(name, expected string, names []string) error {
	return malformed("%.80q is not %s%s", name, expected, spelling.Hint(name[:min(len(name), maxWord)], names))
}

func checkNote(note string) error {
	const longest = 16 << 10
	if len(note) > longest {
		return malformed("the note is longer than the limit of %d KiB", longest>>10)
	}
	return nil
}
