package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/runner"
	"github.com/bolab-project/bolab/study/view"
)

func newStudyRun() *cobra.Command {
	command := &cobra.Command{
		Use:   "run STUDY.yaml",
		Short: "Optimise a study's command, continuing from what is stored",
		Long: "Optimise a study's command, continuing from what is stored, and print what bolab best does.\n" +
			"Any number of runs can work on one study at once.",
		Example: "  bolab run study.yaml --workers 8\n  bolab run study.yaml --workers 32 --slurm",
		Args:    cobra.ExactArgs(1),
	}
	var options runner.Options
	command.Flags().IntVar(&options.Budget, "budget", 0, "stop once the study has this many trials in all (default the file's budget)")
	command.Flags().IntVar(&options.Workers, "workers", 1, "trials to run at a time")
	command.Flags().DurationVar(&options.Lease, "lease", runner.DefaultLease, "how long this run can be silent before others take its trials for lost")
	command.Flags().BoolVar(&options.Slurm, "slurm", false, "make each trial a Slurm job, and keep --workers of them queued")
	format := output.Flag(command.Flags())
	return onStudy(command, func(c studyCall) error { return c.run(options, *format) })
}

func (c studyCall) run(options runner.Options, format output.Format) error {
	switch {
	case options.Workers < 1 || options.Workers > runner.MaxWorkers:
		return usageError{fmt.Errorf("--workers must be from 1 to %d, not %d", runner.MaxWorkers, options.Workers)}
	case options.Budget < 1 && c.Flags().Changed("budget"):
		return usageError{errors.New("--budget must be at least 1")}
	case options.Lease < time.Second/10:
		return usageError{errors.New("--lease must be at least 100ms")}
	}
	display := runner.NewDisplay(c.ErrOrStderr())
	c.SetErr(display)
	return c.advise(study.NewAdviser, func(s *study.Study, adviser *study.Adviser) error {
		options.Tell = c.tellCommand(s)
		if err := runner.Run(c.Context(), s, adviser, options, display); err != nil {
			return err
		}
		if best := s.Best(); len(best) > 0 {
			return c.printBest(s, best, format)
		}
		return nil
	})
}

func newStudyAsk() *cobra.Command {
	command := &cobra.Command{
		Use:   "ask STUDY.yaml",
		Short: "Suggest trials for someone else to run",
		Long: "Suggest trials for someone else to run. They stay pending until bolab tell or bolab import\n" +
			"gives them their results. With --format csv they are a sheet to fill in.",
		Example: "  bolab ask study.yaml -n 8 --format csv > week1.csv\n  bolab ask study.yaml --fix humidity=40",
		Args:    cobra.ExactArgs(1),
	}
	count := command.Flags().IntP("number", "n", 1, "the number of trials")
	fixed := command.Flags().StringArray("fix", nil, "give a parameter this value, as `NAME=VALUE` (may be repeated)")
	format := output.Flag(command.Flags())
	return onStudy(command, func(c studyCall) error {
		setting, err := study.ParseSetting(c.file, *fixed)
		if err != nil {
			return fmt.Errorf("--fix: %w", err)
		}
		if stray := c.file.Stray(setting); stray != "" {
			c.say("note: " + stray)
		}
		return c.advise(study.NewAdviser, func(s *study.Study, adviser *study.Adviser) error {
			batch, err := s.Ask(c.Context(), adviser, study.Request{Count: *count, Fixed: setting})
			if err != nil {
				return err
			}
			err = view.Asked(c.file, batch.Trials, *format).Write(c.OutOrStdout(), *format)
			c.say(append(view.Remarks(c.file, batch), view.Infeasible(s), batch.Stop)...)
			if err != nil {
				return fmt.Errorf("%w; the trials are stored, and bolab trials --state pending prints them again", err)
			}
			return nil
		})
	})
}
