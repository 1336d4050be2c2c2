package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/statusbar"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/view"
)

func newStudyAsk() *cobra.Command {
	command := &cobra.Command{
		Use:   "ask STUDY.yaml",
		Short: "Suggest trials for someone else to run",
		Long: "Suggest trials for someone else to run. They stay pending until bolab tell or bolab import\n" +
			"gives them their results. With --format csv they are a sheet to fill in.\n" +
			"After Ctrl-C, the trials that have been chosen so far are stored and printed.",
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
		return c.ask(study.Request{Count: *count, Fixed: setting}, *format)
	})
}

func (c studyCall) ask(request study.Request, format output.Format) error {
	bar := statusbar.New(c.ErrOrStderr())
	c.SetErr(bar)
	return c.advise(study.NewAdviser, func(s *study.Study, adviser *study.Adviser) error {
		request.Progress = askProgress(bar, time.Now)
		batch, err := s.Ask(c.Context(), adviser, request)
		if bar.Stop(); errors.Is(err, context.Canceled) {
			return errors.New("interrupted before any trial was chosen")
		} else if err != nil {
			return err
		}
		err = view.Asked(c.file, batch.Trials, format).Write(c.OutOrStdout(), format)
		c.say(append(view.Remarks(c.file, batch), view.Infeasible(s))...)
		switch {
		case err != nil:
			return fmt.Errorf("%w; the trials are stored, and bolab trials --state pending prints them again", err)
		case batch.Interrupted:
			return fmt.Errorf("%s; those are stored and printed, and another ask goes on from them", batch.Stop)
		}
		if c.say(batch.Stop); batch.Stop != "" && c.file.Stop.Target != nil {
			c.sayOutliers(s) // a slip may be what met the target
		}
		return nil
	})
}

// askProgress shows how far a slow ask has got: in a bar on a terminal, and elsewhere in a line now and then.
func askProgress(bar *statusbar.Writer, now func() time.Time) func(chosen, wanted int) {
	const first, later = 2 * time.Second, 10 * time.Second
	const format = "chose %d of %d trials"
	due := now().Add(first)
	return func(chosen, wanted int) {
		if chosen < wanted && !bar.Showing() && now().After(due) {
			if bar.Show(decor.CountersNoUnit(format)); !bar.Showing() {
				fmt.Fprintf(bar, format+"\n", chosen, wanted)
			}
			due = now().Add(later)
		}
		bar.Set(chosen, wanted)
	}
}
