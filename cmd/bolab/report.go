package main

import "github.com/spf13/cobra"

func newReportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report STUDY.yaml",
		Short: "Write a page on a study's results",
		Long: "Write one self-contained HTML file on a study: its progress, its trials, what its model believes,\n" +
			"and whether to trust that.",
		Example: "  bolab report tune.yaml --out tune.html",
		Args:    cobra.ExactArgs(1),
	}
	out := command.Flags().String("out", "", "the page's `path` (default STUDY.report.html beside STUDY.yaml)")
	return onStudy(command, func(c studyCall) error { return c.report(*out) })
}
