package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

func newStudyTrials() *cobra.Command {
	command := &cobra.Command{Use: "trials STUDY.yaml", Short: "List a study's trials", Args: cobra.ExactArgs(1)}
	states := command.Flags().StringSlice("state", nil, "list only the trials in these `states`")
	history := command.Flags().Bool("history", false, "list the corrected trials, with their earlier versions")
	format := output.Flag(command.Flags())
	return onStudy(command, func(c studyCall) error {
		for _, state := range *states {
			if !slices.Contains(store.States, store.State(state)) {
				return usageError{fmt.Errorf("--state: %q is not one of %v", state, store.States)}
			}
		}
		return c.open(func(s *study.Study) error {
			trials := s.Trials()
			if len(trials) == 0 {
				c.say("there are no trials in " + s.StorePath + " yet")
			}
			trials = slices.DeleteFunc(trials, func(t study.Trial) bool { return len(*states) > 0 && !slices.Contains(*states, string(t.State)) })
			if *history {
				return view.History(s, trials, *format).Write(c.OutOrStdout(), *format)
			}
			return view.Trials(c.file, trials, *format, view.Digits).Write(c.OutOrStdout(), *format)
		})
	})
}

func newStudyBest() *cobra.Command {
	command := &cobra.Command{
		Use:   "best STUDY.yaml",
		Short: "Print a study's best trial",
		Long: "Print a study's best trial. For a noisy study, print both the best observed trial, which is\n" +
			"partly luck, and the best predicted one, with its true value's mean and 95% interval.",
		Args: cobra.ExactArgs(1),
	}
	format := output.Flag(command.Flags())
	return onStudy(command, func(c studyCall) error {
		return c.open(func(s *study.Study) error {
			best, found := s.Best()
			if !found {
				return noResult(s)
			}
			return c.printBest(s, best, *format)
		})
	})
}

// noResult names the store, which a renamed study or a mistyped --store leaves behind.
func noResult(s *study.Study) error {
	if _, err := os.Stat(s.StorePath); err != nil {
		return errors.New("no trial has a result yet, as there is no store " + s.StorePath + "; if the results are in another, use --store")
	}
	return errors.New("no trial in " + s.StorePath + " has a result yet")
}

// printBest prints the best observed trial, and for a noisy study the best predicted one if it can.
func (c studyCall) printBest(s *study.Study, observed study.Trial, format output.Format) error {
	records := view.Trials(c.file, []study.Trial{observed}, format, 0)
	if c.file.Noisy {
		err := c.withAdviser(study.NewForecaster, func(forecaster *study.Adviser) error {
			predicted, belief, err := s.BestPredicted(c.Context(), forecaster)
			if err == nil {
				records = view.NoisyBest(c.file, observed, predicted, belief, format)
			}
			return err
		})
		if err != nil {
			c.say("this is the best observed trial; there is no best predicted one: " + err.Error())
		}
	} else if observed.Outcomes[outcome.ErrorName(c.file.Objectives[0].Name)] > 0 {
		c.say("this result has a standard error, and may be luck; with noisy: true in the study, the best predicted trial is shown too")
	}
	return records.Write(c.OutOrStdout(), format)
}

func newStudyPredict() *cobra.Command {
	command := &cobra.Command{
		Use:   "predict STUDY.yaml POINTS.csv",
		Short: "Predict the result at each setting in a CSV file",
		Long: "Predict the result at each setting in a CSV file. The columns mean, lower, upper and p_below describe\n" +
			"a new measurement, noise included. Those that start with true_ describe the underlying value.",
		Example: "  bolab predict frost.yaml tonight.csv --below 0",
		Args:    cobra.ExactArgs(2),
	}
	var question view.Question
	command.Flags().Float64Var(&question.Level, "level", view.DefaultLevel, "the `probability` that an interval holds")
	below := command.Flags().Float64("below", 0, "also give the probability of being below this `threshold`")
	name := command.Flags().String("outcome", "", "the outcome's `name` (default the objective)")
	format := output.Flag(command.Flags())
	return onStudy(command, func(c studyCall) error {
		if !(question.Level > 0 && question.Level < 1) || !outcome.IsFinite(*below) {
			return usageError{errors.New("--level must lie between 0 and 1, as 0.95 does, and --below must be finite")}
		}
		if c.Flags().Changed("below") {
			question.Below = below
		}
		return c.predict(cmp.Or(*name, c.file.Objectives[0].Name), question, *format)
	})
}

func (c studyCall) predict(name string, question view.Question, format output.Format) error {
	settings, remarks, err := c.file.ReadSettings(c.args[0])
	if err != nil {
		return err
	}
	return c.advise(study.NewForecaster, func(s *study.Study, forecaster *study.Adviser) error {
		if _, found := s.Best(); !found {
			return noResult(s)
		}
		forecast, err := s.Predict(c.Context(), forecaster, name, settings)
		if err != nil {
			return err
		}
		defer c.say(append(remarks, forecast.Note, question.Legend(name))...)
		return view.Predictions(c.file.Space, settings, forecast.Beliefs, question).Write(c.OutOrStdout(), format)
	})
}
