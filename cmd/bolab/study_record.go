package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/view"
)

type studyReportFlags struct {
	failed, amend, retract bool
	note                   string
}

func (f *studyReportFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.failed, "failed", false, "the trial gave no result")
	command.Flags().StringVar(&f.note, "note", "", "keep this `text` with the trial")
}

func (f *studyReportFlags) parse(c studyCall, arguments []string) (study.Report, error) {
	report, err := study.ParseReport(c.file, arguments)
	report.Failed, report.Note = report.Failed || f.failed, f.note
	return report, err
}

// record is like open for an action that only records results.
func (c studyCall) record(action func(*study.Recorder) error) error {
	withholdSecrets(c.where)
	r, err := study.OpenRecorder(c.Context(), c.file, c.where)
	if err != nil {
		return err
	}
	defer r.Close()
	return action(r)
}

// acknowledge says that a trial is stored, and if none is feasible how the constraints fare.
func (c studyCall) acknowledge(r *study.Recorder, t study.Trial) {
	c.say(view.Recorded(c.file, t)...)
	if len(c.file.Limits) == 0 || r.SawFeasible() {
		return
	}
	if s, err := r.Study(c.Context()); err != nil {
		c.say("note: could not look for a feasible trial: " + err.Error())
	} else {
		c.say(view.Infeasible(s))
	}
}

func newStudyAdd() *cobra.Command {
	command := &cobra.Command{
		Use:     "add STUDY.yaml NAME=VALUE...",
		Short:   "Queue a setting to try next, or record a result that was not suggested",
		Example: "  bolab add study.yaml lr=0.001 layers=3\n  bolab add study.yaml lr=0.001 layers=3 loss=0.25",
		Args:    cobra.MinimumNArgs(2),
	}
	var flags studyReportFlags
	flags.addTo(command)
	return onStudy(command, func(c studyCall) error {
		if i := slices.IndexFunc(c.args, func(arg string) bool { return !strings.Contains(arg, "=") }); i >= 0 {
			return usageError{fmt.Errorf("expected NAME=VALUE, not %q", c.args[i])}
		}
		report, err := flags.parse(c, c.args)
		if err != nil {
			return err
		}
		return c.record(func(r *study.Recorder) error {
			t, err := r.Add(c.Context(), report)
			if err == nil {
				c.acknowledge(r, t)
			}
			return err
		})
	})
}

func newStudyTell() *cobra.Command {
	command := &cobra.Command{
		Use:   "tell STUDY.yaml TRIAL {VALUE | NAME=VALUE... | --failed | --retract}",
		Short: "Record a trial's result, or correct it",
		Long: "Record a trial's result, or correct it. A NAME is an outcome, an outcome with _se for its\n" +
			"standard error, or a parameter whose value was not quite the one suggested.",
		Example: "  bolab tell study.yaml 3 -0.5\n  bolab tell study.yaml 3 loss=0.25 loss_se=0.01\n" +
			"  bolab tell study.yaml 3 0.52 --amend\n  bolab tell study.yaml 3 4 5 --retract",
		Args: cobra.MinimumNArgs(2),
	}
	var flags studyReportFlags
	flags.addTo(command)
	command.Flags().BoolVar(&flags.amend, "amend", false, "replace what is stored, which stays in the history")
	command.Flags().BoolVar(&flags.retract, "retract", false, "withdraw the trial, or several")
	return withNegativeArguments(onLoaded(spec.LoadForResults, command, func(c studyCall) error {
		if flags.retract {
			return flags.withdraw(c)
		}
		return flags.tell(c)
	}))
}

// withNegativeArguments makes a command take -0.5 for an argument, and not for a flag.
func withNegativeArguments(command *cobra.Command) *cobra.Command {
	check, run := command.Args, command.RunE
	// Flags are parsed when the arguments are checked, where a mistake counts as one of usage.
	command.DisableFlagParsing = true
	command.Args = func(command *cobra.Command, args []string) error {
		for i, arg := range args {
			if _, err := outcome.ParseNumber(strings.Replace(arg, ",", ".", 1)); err == nil && strings.HasPrefix(arg, "-") {
				args[i] = " " + arg
			}
		}
		if err := command.Flags().Parse(args); err != nil {
			return err
		}
		if command.Flags().Changed("help") {
			return pflag.ErrHelp
		}
		return check(command, command.Flags().Args())
	}
	command.RunE = func(command *cobra.Command, _ []string) error { return run(command, command.Flags().Args()) }
	return command
}

func parseStudyTrial(text string) (int, error) {
	number, err := strconv.Atoi(text)
	if err != nil {
		return 0, usageError{fmt.Errorf("expected a trial's number, not %q", strings.TrimSpace(text))}
	}
	return number, nil
}

func (f *studyReportFlags) tell(c studyCall) error {
	number, err := parseStudyTrial(c.args[0])
	if err != nil {
		return err
	}
	report, err := f.parse(c, c.args[1:])
	if err != nil {
		return err
	}
	if len(c.args) == 1 && !f.failed && !f.amend {
		return usageError{errors.New("give the trial's result, or --failed")}
	}
	return c.record(func(r *study.Recorder) error {
		t, changed, err := r.Tell(c.Context(), number, report, f.amend)
		if err == nil && changed {
			c.acknowledge(r, t)
		} else if err == nil {
			c.say(fmt.Sprintf("no change: trial %d is already %s", number, study.Describe(c.file, t)))
		}
		return err
	})
}

func (f *studyReportFlags) withdraw(c studyCall) (err error) {
	if f.failed || f.amend {
		return usageError{errors.New("--retract goes with neither --failed nor --amend")}
	}
	numbers := make([]int, len(c.args))
	for i, arg := range c.args {
		if numbers[i], err = parseStudyTrial(arg); err != nil {
			return err
		}
	}
	return c.record(func(r *study.Recorder) error {
		err := r.Retract(c.Context(), numbers, f.note)
		if err == nil {
			c.say("retracted trial " + strings.Join(c.args, ", trial "))
		}
		return err
	})
}

const percentUsage = "read 12% as 12"

func withPercentHint(err error) error {
	if errors.Is(err, sheet.ErrPercent) {
		return fmt.Errorf("%w\nOr use --percent to %s", err, percentUsage)
	}
	return err
}

func newStudyImport() *cobra.Command {
	command := &cobra.Command{
		Use:   "import STUDY.yaml FILE.csv",
		Short: "Add past results, or a filled-in sheet from bolab ask",
		Long: "Add past results, or a filled-in sheet from bolab ask. All rows are stored or none, and\n" +
			"importing a file again adds only what is new in it.",
		Args: cobra.ExactArgs(2),
	}
	var options study.ImportOptions
	command.Flags().BoolVar(&options.Amend, "amend", false, "let rows correct the trials whose numbers they have")
	command.Flags().BoolVar(&options.IgnoreNumbers, "ignore-numbers", false, "the file's trial numbers are not this study's")
	command.Flags().BoolVar(&options.Percent, "percent", false, percentUsage)
	command.Flags().StringVar((*string)(&options.Equal), "equal", "", "what rows that equal stored trials are: `stored|replicate`")
	return onStudy(command, func(c studyCall) error {
		if !slices.Contains([]study.Equal{"", study.Stored, study.Replicate}, options.Equal) {
			return usageError{fmt.Errorf("--equal: expected stored or replicate, not %q", options.Equal)}
		}
		return c.open(func(s *study.Study) error {
			result, err := s.Import(c.Context(), c.args[0], options)
			if err != nil {
				return fmt.Errorf("nothing was imported\n%w", withPercentHint(err))
			}
			c.say(append(view.Imported(result), view.Infeasible(s))...)
			c.sayOutliers(s)
			return nil
		})
	})
}
