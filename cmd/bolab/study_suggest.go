package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/runner"
	"github.com/bolab-project/bolab/study/spec"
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
	command.Flags().StringVar((*string)(&options.OldResults), "old-results", "", "after an edit of the command, whether to `keep|retract` the results of the old one")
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
	case !slices.Contains([]study.OldResults{"", study.Keep, study.Retract}, options.OldResults):
		return usageError{fmt.Errorf("--old-results must be keep or retract, not %q", options.OldResults)}
	}
	display := runner.NewDisplay(c.ErrOrStderr())
	c.SetErr(display)
	c.where.Lease = options.Lease
	began := time.Now()
	err := c.runAsLoaded(options, display, format)
	for errors.Is(err, runner.ErrEdited) {
		options.OldResults, options.Spent = "", time.Since(began) // the user has said nothing of this edit
		c.say(fmt.Sprintf("loading %s again, as it has changed", c.file.Path))
		if c.file, err = spec.Load(c.file.Path); err == nil {
			err = c.runAsLoaded(options, display, format)
		}
	}
	return err
}

func (c studyCall) runAsLoaded(options runner.Options, display *runner.Display, format output.Format) error {
	return c.advise(study.NewAdviser, func(s *study.Study, adviser *study.Adviser) error {
		options.Names = c.names(s)
		if err := runner.Run(c.Context(), s, adviser, options, display); err != nil {
			return err
		}
		if best := s.Best(); len(best) > 0 {
			return c.printBest(s, best, format)
		}
		return nil
	})
}
