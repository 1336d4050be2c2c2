package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

func newStudyPredict() *cobra.Command {
	command := &cobra.Command{
		Use:   "predict STUDY.yaml POINTS.csv",
		Short: "Predict the result at each setting in a CSV file",
		Long: "Predict the result at each setting in a CSV file. The columns mean, lower, upper and p_below describe\n" +
			"a new measurement, noise included. Those that start with true_ describe the underlying value.\n" +
			"With several outcomes, each setting has a row for each.",
		Example: "  bolab predict frost.yaml tonight.csv --below 0",
		Args:    cobra.ExactArgs(2),
	}
	var question view.Question
	command.Flags().Float64Var(&question.Level, "level", view.DefaultLevel, "the `probability` that an interval holds")
	below := command.Flags().Float64("below", 0, "also give the probability of being below this `threshold`")
	named := command.Flags().StringArray("outcome", nil, "an outcome's `name` (may be repeated; default the objective, or with several every outcome)")
	format := output.Flag(command.Flags())
	return onStudy(command, func(c studyCall) error {
		if !(question.Level > 0 && question.Level < 1) || !outcome.IsFinite(*below) {
			return usageError{errors.New("--level must lie between 0 and 1, as 0.95 does, and --below must be finite")}
		}
		names := *named
		if len(names) == 0 {
			if names = c.file.Outcomes.Objectives; len(names) > 1 {
				names = c.file.Outcomes.All()
			}
		}
		if c.Flags().Changed("below") {
			if question.Below = below; len(names) > 1 {
				return usageError{errors.New("--below is in the units of one outcome; choose with --outcome among " + strings.Join(names, ", "))}
			}
		}
		return c.predict(names, question, *format)
	})
}

func (c studyCall) predict(names []string, question view.Question, format output.Format) error {
	settings, remarks, err := c.file.ReadSettings(c.args[0])
	if err != nil {
		return err
	}
	return c.advise(study.NewForecaster, func(s *study.Study, forecaster *study.Adviser) error {
		if !slices.ContainsFunc(s.Trials(), func(t study.Trial) bool { return t.State == store.Complete }) {
			return noResult(s)
		}
		var predictions []view.Prediction
		var gaps error
		for _, name := range names {
			switch forecast, err := s.Predict(c.Context(), forecaster, name, settings); {
			case errors.Is(err, study.ErrNoContrast):
				gaps, remarks = errors.Join(gaps, err), append(remarks, "left out "+err.Error())
			case err != nil:
				return err
			default:
				predictions = append(predictions, view.Prediction{Outcome: name, Beliefs: forecast.Beliefs})
				remarks = append(remarks, forecast.Note)
			}
		}
		if predictions == nil {
			return gaps
		}
		subject := names[0]
		if len(names) > 1 {
			subject = "the row's outcome"
		}
		defer c.say(append(slices.Compact(remarks), view.Infeasible(s), question.Legend(subject))...)
		return view.Predictions(c.file.Space, settings, predictions, len(names) > 1, question).Write(c.OutOrStdout(), format)
	})
}
