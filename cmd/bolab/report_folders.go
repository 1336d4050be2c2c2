package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/experiments"
	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/report"
)

// reportFolders merges results folders into out, or else into the first, and reports on that.
func reportFolders(command *cobra.Command, paths []string, out string) error {
	if command.Flags().Changed("store") {
		return usageError{errors.New("--store is for a study, not for results folders")}
	}
	if err := checkFolderPath(out); err != nil {
		return err
	}
	var sources []results.Folder
	for _, path := range paths {
		sources = append(sources, results.Folder(path))
	}
	runner := experiments.Runner{
		Folder: results.Folder(cmp.Or(out, paths[0])), Progress: progress.New(command.ErrOrStderr()), Report: report.WriteExperiment,
	}
	stored, err := runner.Merge(command.Context(), sources)
	if errors.Is(err, results.ErrForeign) || errors.Is(err, experiments.ErrMismatch) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	return concludeBench(command, stored, output.Table, true)
}
