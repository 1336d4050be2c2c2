package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/internal/inventory"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/plugins/check"
	"github.com/bolab-project/bolab/plugins/scaffold"
	"github.com/bolab-project/bolab/plugins/sdk"
)

func pluginCommands() []*cobra.Command {
	plugin := &cobra.Command{
		Use:   "plugin",
		Short: "List components, start a plugin of your own, and check it",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	plugin.AddCommand(newPluginListCommand(), newPluginNewCommand(), newPluginCheckCommand())
	return []*cobra.Command{plugin, newSchemaCommand()}
}

func newPluginListCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "list [PATH|NAME]",
		Short:   "List components with their options and capabilities",
		Example: "  bolab plugin list\n  bolab plugin list gp\n  bolab plugin list ./my-model --format json",
		Args:    cobra.MaximumNArgs(1),
	}
	format := output.Flag(command.Flags())
	command.RunE = func(command *cobra.Command, args []string) error {
		catalog := newCatalog(command)
		defer catalog.Close()
		entries, err := inventory.Find(command.Context(), catalog, strings.Join(args, ""))
		if err != nil {
			return pluginMistake(err)
		}
		return inventory.Write(command.OutOrStdout(), entries, *format)
	}
	return command
}

func newPluginNewCommand() *cobra.Command {
	var plugin scaffold.Plugin
	command := &cobra.Command{
		Use:     "new --lang go|python --kind KIND DIR",
		Short:   "Write a small working plugin to start from",
		Example: "  bolab plugin new --lang go --kind acquisition --sdk ~/bolab my-acquisition",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			plugin.Dir = args[0]
			steps, err := scaffold.Write(plugin)
			fmt.Fprint(command.ErrOrStderr(), steps)
			return pluginMistake(err)
		},
	}
	choose := func(value *string, name string, choices []string) {
		command.Flags().StringVar(value, name, "", "one of "+strings.Join(choices, ", "))
		_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
	}
	choose(&plugin.Language, "lang", scaffold.Languages)
	choose(&plugin.Kind, "kind", scaffold.Kinds)
	command.Flags().StringVar(&plugin.Clone, "sdk", "", "the `path` of a clone of bolab (default: the one that you are in)")
	return command
}

type pluginCheckFlags struct {
	name    string
	options []string
	timeout time.Duration
}

func newPluginCheckCommand() *cobra.Command {
	var flags pluginCheckFlags
	command := &cobra.Command{
		Use:   "check PATH|NAME",
		Short: "Check that a plugin's components keep the rules",
		Long: "Check that a plugin's components keep the rules. PATH is a program, a Python file or a\n" +
			"folder, and NAME that of a component which plugin list shows.",
		Example: "  bolab plugin check ./my-model\n  bolab plugin check gp --option kernel=rbf",
		Args:    cobra.ExactArgs(1),
		RunE:    func(command *cobra.Command, args []string) error { return pluginMistake(flags.check(command, args[0])) },
	}
	command.Flags().StringVar(&flags.name, "name", "", "check only the component of this `name`")
	command.Flags().StringArrayVar(&flags.options, "option", nil, "set an option, as `NAME=VALUE`; may be repeated")
	command.Flags().DurationVar(&flags.timeout, "timeout", 30*time.Second, "how long one call may take; 0 for as long as in a run")
	return command
}

func (f pluginCheckFlags) check(command *cobra.Command, word string) error {
	options := map[string]string{}
	for _, option := range f.options {
		name, value, ok := strings.Cut(option, "=")
		if !ok {
			return usageError{fmt.Errorf("--option takes NAME=VALUE, not %q", option)}
		}
		options[name] = value
	}
	if f.timeout < 0 {
		return usageError{errors.New("--timeout must not be negative")}
	}
	catalog := newCatalog(command)
	defer catalog.Close()
	entries, err := inventory.FindPlugged(command.Context(), catalog, word, f.name)
	if err != nil {
		return err
	}
	specs, err := check.Configure(command.Context(), catalog, entries, options)
	if err != nil {
		return err
	}
	catalog.Close()
	return check.Report(command.Context(), command.OutOrStdout(), catalog, specs, f.timeout)
}

// pluginMistake marks the errors that are the user's, and not a plugin's.
func pluginMistake(err error) error {
	if errors.As(err, new(inventory.NameError)) || errors.As(err, new(scaffold.Refusal)) || errors.As(err, new(*sdk.OptionError)) {
		return usageError{err}
	}
	return err
}
