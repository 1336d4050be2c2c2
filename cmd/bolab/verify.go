package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/experiments"
	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/output"
)

func newVerifyCommand() *cobra.Command {
	verifier := experiments.Verifier{Pin: true}
	command := &cobra.Command{
		Use:   "verify DIR",
		Short: "Make an experiment's runs again, and compare them byte for byte",
		Long: "Make a sample of a results folder's runs again, and compare them byte for byte. It runs\n" +
			"the plugins and commands that the folder's experiment names, and changes nothing.",
		Example: "  bolab verify results/quickstart --all",
		Args:    cobra.ExactArgs(1),
	}
	command.Flags().BoolVar(&verifier.All, "all", false, "check every run")
	command.Flags().IntVar(&verifier.Workers, "workers", runtime.GOMAXPROCS(0), "runs to make at a time")
	command.Flags().StringVar(&verifier.Dir, "from", "", "the `folder` from which the experiment's paths start, if its plugins or data have moved")
	format := output.Flag(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := checkWorkers(verifier.Workers); err != nil {
			return err
		}
		verifier.Folder, verifier.Progress = results.Folder(args[0]), progress.New(command.ErrOrStderr())
		command.SetErr(verifier.Progress)
		catalog := newCatalog(command)
		defer catalog.Close()
		verification, err := verifier.Verify(command.Context(), catalog)
		if errors.Is(err, results.ErrForeign) {
			return usageError{err}
		} else if err != nil {
			return err
		}
		if err := verdictRecords(verification.Verdicts).Write(command.OutOrStdout(), *format); err != nil {
			return err
		}
		return conclude(verifier.Progress, verification)
	}
	return command
}

func verdictRecords(verdicts []experiments.Verdict) output.Records {
	records := output.Records{Columns: []output.Column{{Name: "method"}, {Name: "problem"}, {Name: "seed"}, {Name: "result"}, {Name: "difference"}}}
	for _, v := range verdicts {
		records.Add(v.Method, v.Problem, v.Seed, resultOf(v), v.Difference)
	}
	return records
}

const mismatch, incomparable = "mismatch", "incomparable"

func resultOf(v experiments.Verdict) string {
	switch {
	case v.Difference == "":
		return "same"
	case len(v.Changes) > 0:
		return incomparable
	}
	return mismatch
}

// conclude says what a verification shows, as an error unless all is well.
func conclude(log io.Writer, v *experiments.Verification) error {
	faults, checked := v.Faults, len(v.Verdicts)
	for _, kind := range []string{mismatch, incomparable} {
		found := slices.DeleteFunc(slices.Clone(v.Verdicts), func(v experiments.Verdict) bool { return resultOf(v) != kind })
		if len(found) == 0 {
			continue
		}
		first, cause := found[0], "The platform, bolab, its plugins and the data are all the same, so this is a real mismatch"
		if kind == incomparable {
			cause = "That need not be a fault, as there is " + strings.Join(first.Changes, "; and ")
		}
		faults = append(faults, fmt.Errorf("%d of %d runs differ. The first is %s on %s with seed %d: %s.\n%s",
			len(found), checked, first.Method, first.Problem, first.Seed, output.Harmless(first.Difference), output.Harmless(cause)))
	}
	if checked == 0 {
		faults = append(faults, errors.New("the folder holds no runs"))
	}
	if len(faults) > 0 {
		return errors.Join(faults...)
	}
	fmt.Fprintf(log, "Made %d of the %d stored runs again, and all are the same.\n", checked, v.Stored)
	if i := slices.IndexFunc(v.Verdicts, func(v experiments.Verdict) bool { return len(v.Changes) > 0 }); i >= 0 {
		fmt.Fprintf(log, "That is so although there is %s.\n", output.Harmless(strings.Join(v.Verdicts[i].Changes, "; and ")))
	}
	if v.Missing > 0 {
		fmt.Fprintf(log, "The folder lacks %d of its experiment's runs.\n", v.Missing)
	}
	return nil
}
