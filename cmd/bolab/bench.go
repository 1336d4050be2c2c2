package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/experiments"
	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/report"
)

type benchFlags struct {
	out      string
	workers  int
	noReport bool
	dryRun   bool
	format   *output.Format
}

func newBenchCommand() *cobra.Command {
	var flags benchFlags
	command := &cobra.Command{
		Use:   "bench EXPERIMENT.yaml",
		Short: "Compare methods on problems, and print their ranking",
		Long: "Compare methods on problems, and print their ranking. Runs that the results folder\n" +
			"already holds are not made again, so an experiment can be interrupted or extended.",
		Example: "  bolab bench experiments/quickstart.yaml",
		Args:    cobra.ExactArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return flags.bench(command, args[0]) },
	}
	command.Flags().StringVar(&flags.out, "out", "", "the results `folder` (default results/EXPERIMENT)")
	command.Flags().IntVar(&flags.workers, "workers", runtime.GOMAXPROCS(0), "runs to make at a time")
	command.Flags().BoolVar(&flags.noReport, "no-report", false, "do not write report.html, its figures and its tables")
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "list the runs to make, and make none")
	flags.format = output.Flag(command.Flags())
	return command
}

func checkWorkers(workers int) error {
	const most = 1024
	if workers < 1 || workers > most {
		return usageError{fmt.Errorf("--workers must be from 1 to %d, not %d", most, workers)}
	}
	return nil
}

// aboutFolder turns the error for an unusable results folder into one of usage.
func aboutFolder(err error) error {
	if errors.Is(err, results.ErrForeign) {
		return usageError{fmt.Errorf("%w; choose another with --out", err)}
	}
	return err
}

func (f benchFlags) bench(command *cobra.Command, path string) error {
	if err := checkWorkers(f.workers); err != nil {
		return err
	}
	display := progress.New(command.ErrOrStderr())
	command.SetErr(display)
	catalog := newCatalog(command)
	experiment, err := experiments.Load(command.Context(), path, catalog)
	catalog.Close()
	if err != nil {
		return err
	}
	folder := results.Folder(cmp.Or(f.out, filepath.Join("results", experiment.Name)))
	runner := experiments.Runner{Folder: folder, Workers: f.workers, Progress: display, RemoveReport: report.RemoveExperiment}
	if !f.noReport {
		runner.Report = report.WriteExperiment
	}
	if f.dryRun {
		work, err := runner.Preview(command.Context(), experiment)
		if err != nil {
			return aboutFolder(err)
		}
		return work.Write(command.OutOrStdout(), *f.format)
	}
	stored, err := runner.Run(command.Context(), experiment)
	if err != nil {
		return aboutFolder(err)
	}
	ranking := stats.Rank(stored)
	if err := ranking.Records().Write(command.OutOrStdout(), *f.format); err != nil {
		return err
	}
	if note := ranking.Note(); note != "" {
		fmt.Fprintln(display, note)
	}
	if f.noReport {
		fmt.Fprintf(display, "The results are in %s\n", folder)
	} else {
		fmt.Fprintf(display, "The report is %s\n", folder.Path(results.ReportFile))
	}
	return ranking.Failure()
}
