package main

import (
	"errors"
	"fmt"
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
			if !slices.Contains(study.States, store.State(state)) {
				return usageError{fmt.Errorf("--state: %q is not one of %v", state, study.States)}
			}
		}
		return c.open(func(s *study.Study) error {
			trials := s.Trials()
			if len(trials) == 0 {
				c.say("there are no trials in " + s.Location.String() + " yet")
			}
			trials = slices.DeleteFunc(trials, func(t study.Trial) bool {
				return len(*states) > 0 && !slices.Contains(*states, string(t.Shown(c.file)))
			})
			defer c.say(view.Infeasible(s))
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
		Short: "Print a study's best trial, or its Pareto set",
		Long: "Print a study's best feasible trial or, with several objectives, its Pareto set, at the highest fidelity\n" +
			"reached. For a noisy study, print both the best observed, which is partly luck, and the best\n" +
			"predicted, with the mean and 95% interval of the true value.",
		Args: cobra.ExactArgs(1),
	}
	format := output.Flag(command.Flags())
	return onStudy(command, func(c studyCall) error {
		return c.open(func(s *study.Study) error {
			if best := s.Best(); len(best) > 0 {
				return c.printBest(s, best, *format)
			}
			if infeasible := view.Infeasible(s); infeasible != "" {
				return errors.New(infeasible)
			}
			return noResult(s)
		})
	})
}

// noResult names the store, which a renamed study or a mistyped --store leaves behind.
func noResult(s *study.Study) error {
	if !s.Exists() {
		return errors.New("no trial has a result yet, as there is no store " + s.Location.String() + "; if the results are in another, use --store")
	}
	return errors.New("no trial in " + s.Location.String() + " has a result yet")
}

// printBest prints the best observed trials, and for a noisy study the best predicted ones if it can.
func (c studyCall) printBest(s *study.Study, observed []study.Trial, format output.Format) error {
	records := view.Trials(c.file, observed, format, 0)
	c.say(view.Partial(c.file, observed[0]))
	if c.file.Noisy {
		err := c.withAdviser(study.NewForecaster, func(forecaster *study.Adviser) error {
			predicted, err := s.BestPredicted(c.Context(), forecaster)
			if err == nil {
				records = view.NoisyBest(c.file, observed, predicted, format)
			}
			return err
		})
		if err != nil {
			c.say("this is the best observed trial; there is no best predicted one: " + err.Error())
		}
	} else if observed[0].Outcomes[outcome.ErrorName(c.file.Objectives[0].Name)] > 0 {
		c.say("this result has a standard error, and may be luck; with noisy: true in the study, the best predicted trial is shown too")
	}
	defer c.sayOutliers(s)
	return records.Write(c.OutOrStdout(), format)
}

// sayOutliers names the results that the method's model disbelieves, if it has one.
func (c studyCall) sayOutliers(s *study.Study) {
	if !s.MayHaveOutliers() {
		return
	}
	err := c.withAdviser(study.NewForecaster, func(forecaster *study.Adviser) error {
		outliers, err := s.Outliers(c.Context(), forecaster)
		c.say(view.Outliers(c.file.Path, outliers)...)
		return err
	})
	if err != nil {
		c.say("the results could not be checked for slips: " + err.Error())
	}
}
