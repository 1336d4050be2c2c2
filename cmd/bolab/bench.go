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
	"github.com/bolab-project/bolab/internal/shell"
	"github.com/bolab-project/bolab/report"
)

type benchFlags struct {
	out      string
	workers  int
	noReport bool
	dryRun   bool
	shard    string
	reuse    string
	slurm    bool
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
	command.Flags().BoolVar(&flags.dryRun, "dry-run", false, "count the runs to make, and make none")
	command.Flags().StringVar(&flags.shard, "shard", "", "make only share `I/N` of the runs, with I from 1")
	command.Flags().BoolVar(&flags.slurm, "slurm", false, "make the runs in a Slurm job array, of which --workers may limit the running tasks")
	command.Flags().StringVar(&flags.reuse, "reuse", string(experiments.ReuseChecked), "`which` stored runs of plugins and commands count: checked, all or none")
	flags.format = output.Flag(command.Flags())
	return command
}

// newWorkerCommand returns the command that bench and verify run, and users do not.
func newWorkerCommand() *cobra.Command {
	return &cobra.Command{
		Use: experiments.WorkerCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return experiments.ServeWorker(command.Context(), command.InOrStdin(), command.OutOrStdout(), newCatalog(command))
		},
	}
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

// runner returns the runner that the flags ask for, but for its folder.
func (f benchFlags) runner(command *cobra.Command) (runner experiments.Runner, err error) {
	runner = experiments.Runner{
		Workers: f.workers, Pin: true, Slurm: f.slurm, Progress: progress.New(command.ErrOrStderr()), RemoveReport: report.RemoveExperiment,
	}
	switch runner.Reuse = experiments.Reuse(f.reuse); {
	case runner.Reuse != experiments.ReuseChecked && runner.Reuse != experiments.ReuseAll && runner.Reuse != experiments.ReuseNone:
		return runner, usageError{fmt.Errorf("--reuse must be checked, all or none, not %q", f.reuse)}
	case runner.Reuse == experiments.ReuseNone && (f.dryRun || f.shard != ""):
		return runner, usageError{errors.New("--reuse none sets aside the runs of every shard, so it goes with neither --shard nor --dry-run; use another --out")}
	}
	if !f.noReport {
		runner.Report = report.WriteExperiment
	}
	if f.slurm && !command.Flags().Changed("workers") {
		runner.Workers = 0
	}
	if command.Flags().Changed("shard") {
		if f.slurm {
			return runner, usageError{errors.New("--slurm shares out the runs by itself; give either it or --shard")}
		}
		if runner.Shard, err = experiments.ParseShard(f.shard); err != nil {
			return runner, usageError{fmt.Errorf("--shard: %w", err)}
		}
	}
	return runner, checkWorkers(f.workers)
}

func (f benchFlags) bench(command *cobra.Command, path string) error {
	runner, err := f.runner(command)
	if err != nil {
		return err
	}
	command.SetErr(runner.Progress)
	catalog := newCatalog(command)
	defer catalog.Close()
	experiment, err := experiments.Load(command.Context(), path, catalog)
	if err != nil {
		return err
	}
	if err := checkFolderPath(f.out); err != nil {
		return err
	}
	runner.Folder = results.Folder(cmp.Or(f.out, filepath.Join("results", experiment.Name)))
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
	if runner.Shard.IsWhole() || stored.Missing() == nil {
		return concludeBench(command, stored, *f.format, !f.noReport)
	}
	fmt.Fprintf(runner.Progress, "Shard %v is done, and its runs are in %s. Once the others are, bolab report merges and ranks them.\n", runner.Shard, runner.Folder)
	if n := stored.Failures(); n > 0 {
		return fmt.Errorf("%d of the folder's runs failed; their shard's command tries them again", n)
	}
	return nil
}

// concludeBench prints the ranking, and says where to find more. It is an error if a run is missing or has failed.
func concludeBench(command *cobra.Command, stored *results.Results, format output.Format, reported bool) error {
	var ranking stats.Ranking
	log, whole := command.ErrOrStderr(), stored.Whole()
	if len(whole.Problems) > 0 {
		ranking = stats.Rank(whole)
		if err := ranking.Records().Write(command.OutOrStdout(), format); err != nil {
			return err
		}
	}
	if note := ranking.Note(); note != "" {
		fmt.Fprintln(log, note)
	}
	if reported {
		fmt.Fprintf(log, "The report is %s\n", stored.Folder.Path(results.ReportFile))
	} else {
		fmt.Fprintf(log, "The results are in %s\n", stored.Folder)
	}
	missing := stored.Missing()
	if missing != nil {
		missing = fmt.Errorf("%w\nOnly problems with all their runs are ranked: %d of %d. bolab bench with --out %s makes the rest",
			missing, len(whole.Problems), len(stored.Problems), shell.Quote(string(stored.Folder)))
	}
	return errors.Join(ranking.Failure(), missing)
}
