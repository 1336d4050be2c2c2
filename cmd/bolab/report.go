package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	showOutput := command.Flags().Bool("show-output", false, "put the errors that a study's failing programs printed on its page, although they may hold secrets")
	reportStudy := onStudy(command, func(c studyCall) error { return c.report(*out, *showOutput) }).RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if info, err := os.Stat(args[0]); len(args) > 1 || err == nil && info.IsDir() {
			return reportFolders(command, args, *out)
		}
		return reportStudy(command, args)
	}
	return command
}

func isPage(path string) bool {
	return slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(path)))
}

// checkPagePath keeps a slip in --out from replacing anything but an earlier page.
func checkPagePath(path string) error {
	if old, err := os.Stat(path); err == nil && (old.IsDir() || old.Size() > 0 && !isPage(path)) {
		return fmt.Errorf("--out: %s exists and is not an HTML file, so it is left as it is", path)
	}
	return nil
}

// checkFolderPath refuses an --out that is meant as a page, where it names a results folder.
func checkFolderPath(path string) error {
	if isPage(path) {
		return usageError{fmt.Errorf("--out names a results folder here, not a page such as %s; the page is report.html in that folder", path)}
	}
	return nil
}
