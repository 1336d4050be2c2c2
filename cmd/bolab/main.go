// Command bolab optimises expensive functions, and compares methods for doing so.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/experiments"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/service"
)

func main() {
	host.ServeBuiltin(method.Builtins()...)
	service.ServeRehearsal()
	standingStore()
	if err := checkForStrayPassword(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "bolab:", err)
		os.Exit(exitUsage)
	}
	suspendBetweenWrites()
	os.Exit(execute(untilSignalled(), newRoot()))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "bolab",
		Short:         "Bayesian optimisation: tune expensive things, and compare methods",
		Version:       bolab.Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	cobra.AddTemplateFunc("digest", experiments.Algorithms)
	root.SetVersionTemplate("bolab {{.Version}} (algorithms {{digest}})\n")
	addGroup(root, "Optimise something of your own:", studyCommands())
	addGroup(root, "Compare methods:", experimentCommands())
	addGroup(root, "Show results:", []*cobra.Command{newReportCommand()})
	addGroup(root, "See a method at work:", []*cobra.Command{newExplainCommand()})
	addGroup(root, "Extend bolab:", pluginCommands())
	root.AddCommand(jobCommands()...)
	root.AddCommand(newWorkerCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands []*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// The exit statuses besides 0.
const (
	exitFailed = 1
	exitUsage  = 2
)

// usageError is a mistake in a command's arguments that only running it reveals.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// execute runs the command line, reports its error and returns the exit status.
func execute(ctx context.Context, root *cobra.Command) int {
	// Cobra's own errors are about usage, and all come before this hook.
	started := false
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintln(root.ErrOrStderr(), "bolab:", err)
	if !started {
		fmt.Fprintf(root.ErrOrStderr(), "See '%s --help'.\n", command.CommandPath())
		return exitUsage
	}
	if errors.As(err, new(usageError)) || errors.As(err, new(*yamlfile.Error)) || errors.As(err, new(*sheet.Error)) {
		return exitUsage
	}
	return exitFailed
}

// newCatalog returns the components that a command can use. It must be closed.
func newCatalog(command *cobra.Command) *host.Catalog {
	return host.NewCatalog(command.ErrOrStderr(), method.Builtins()...)
}
