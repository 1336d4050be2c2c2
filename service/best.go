package service

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"slices"

	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/view"
)

// estimate is a trial, with the belief about each objective's true value at its setting.
type estimate struct {
	Trial      json.RawMessage                `json:"trial"`
	Objectives map[string]map[string]*float64 `json:"objectives"`
}

func (s *Service) best(r *http.Request, open *served) (any, error) {
	if _, err := open.Refresh(r.Context()); err != nil {
		return nil, err
	}
	var answer struct {
		Trials    records    `json:"trials"`
		Predicted []estimate `json:"predicted,omitempty"`
		Remarks   []string   `json:"remarks,omitempty"`
	}
	observed := open.Best()
	var err error
	remarks := []string{open.remarkOn(observed)}
	if len(observed) > 0 && open.Spec.Noisy {
		if answer.Predicted, err = s.bestPredicted(r, open); err != nil {
			remarks = append(remarks, "there is no best predicted trial: "+err.Error())
		}
	}
	if len(observed) > 0 && open.MayHaveOutliers() {
		remarks = append(remarks, s.outliers(r, open)...)
	}
	answer.Remarks = slices.DeleteFunc(remarks, func(remark string) bool { return remark == "" })
	answer.Trials, err = open.records(observed...)
	return answer, err
}

// remarkOn says what the best trials fall short of, or why there are none. It may be "".
func (s *served) remarkOn(best []study.Trial) string {
	if len(best) > 0 {
		return view.Partial(s.Spec, best[0])
	}
	return view.Infeasible(s.Study)
}

// outliers names the results that the model disbelieves.
func (s *Service) outliers(r *http.Request, open *served) (remarks []string) {
	err := open.forecast(r.Context(), s.config.Catalog, s.reporters, func() error {
		outliers, err := open.Outliers(r.Context(), open.forecaster)
		remarks = view.Outliers(filepath.Base(open.Spec.Path), outliers)
		return err
	})
	if err != nil {
		return []string{"the results could not be checked for slips: " + err.Error()}
	}
	return remarks
}

func (s *Service) bestPredicted(r *http.Request, open *served) (estimates []estimate, err error) {
	var best []study.Estimate
	err = open.forecast(r.Context(), s.config.Catalog, s.reporters, func() error {
		best, err = open.BestPredicted(r.Context(), open.forecaster)
		return err
	})
	for _, b := range best {
		each, err := open.records(b.Trial)
		if err != nil {
			return nil, err
		}
		e := estimate{Trial: each[0], Objectives: map[string]map[string]*float64{}}
		for k, belief := range b.Beliefs {
			e.Objectives[open.Spec.Objectives[k].Name] = map[string]*float64{
				"mean":  finite(belief.Mean()),
				"lower": finite(belief.Quantile((1 - view.DefaultLevel) / 2)),
				"upper": finite(belief.Quantile((1 + view.DefaultLevel) / 2)),
			}
		}
		estimates = append(estimates, e)
	}
	return estimates, err
}

// finite returns nil for a number that JSON lacks.
func finite(v float64) *float64 {
	if !outcome.IsFinite(v) {
		return nil
	}
	return &v
}
