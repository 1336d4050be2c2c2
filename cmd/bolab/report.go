package main

import (
	"os"

	"github.com/spf13/cobra"
)

func newReportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report STUDY.yaml | DIR...",
		Short: "Write a page on a study's or an experiment's results",
		Long: "Write one self-contained HTML file on a study: its progress, its trials, what its model believes,\n" +
			"and whether to trust that.\n\n" +
			"Or write the tables and the report of an experiment's results folder, and print the ranking. Several\n" +
			"folders of one experiment, such as those of its shards, are merged. Runs that none has are named.",
		Example: "  bolab report tune.yaml --out tune.html\n  bolab report shard1 shard2 shard3 --out results/all",
		Args:    cobra.MinimumNArgs(1),
	}
	out := command.Flags().String("out", "", "the page's `path` (default STUDY.report.html beside STUDY.yaml), or the folder to merge into (default the first DIR)")
	reportStudy := onStudy(command, func(c studyCall) error { return c.report(*out) }).RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if info, err := os.Stat(args[0]); len(args) > 1 || err == nil && info.IsDir() {
			return reportFolders(command, args, *out)
		}
		return reportStudy(command, args)
	}
	return command
}
