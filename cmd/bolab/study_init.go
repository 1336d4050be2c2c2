package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study/starter"
)

type studyInitFlags struct {
	from, minimize, maximize string
	percent                  bool
}

func newStudyInit() *cobra.Command {
	var flags studyInitFlags
	command := &cobra.Command{
		Use:     "init [study|experiment] [FILE.yaml]",
		Short:   "Write a commented study or experiment that runs as it is",
		Example: "  bolab init\n  bolab init experiment\n  bolab init blend.yaml --from past.csv --maximize yield",
		Args:    cobra.MaximumNArgs(2),
		RunE:    func(command *cobra.Command, args []string) error { return flags.write(command, args) },
	}
	command.Flags().StringVar(&flags.from, "from", "", "draft a study from the columns of a CSV `file`")
	command.Flags().StringVar(&flags.minimize, "minimize", "", "with --from: the `column` to minimise")
	command.Flags().StringVar(&flags.maximize, "maximize", "", "with --from: the `column` to maximise")
	command.Flags().BoolVar(&flags.percent, "percent", false, "with --from: "+percentUsage)
	return command
}

func (f studyInitFlags) write(command *cobra.Command, args []string) error {
	kind := "study"
	if len(args) > 0 && (args[0] == "study" || args[0] == "experiment") {
		kind, args = args[0], args[1:]
	} else if len(args) > 1 {
		return usageError{fmt.Errorf("expected study or experiment, not %q", args[0])}
	}
	path := append(args, kind+".yaml")[0]
	draft, next, err := f.draft(kind, path)
	for _, remark := range draft.Remarks {
		fmt.Fprintln(command.ErrOrStderr(), "note: "+output.Harmless(remark))
	}
	if err == nil {
		err = starter.Write(path, draft.Text)
	}
	if errors.Is(err, fs.ErrExist) {
		return usageError{fmt.Errorf("%s already exists, and was left as it is; give another name", path)}
	}
	if err == nil {
		fmt.Fprintf(command.ErrOrStderr(), "wrote %s; next: bolab %s\n", path, next)
	}
	return err
}

// draft returns what to write, and the command to run on it.
func (f studyInitFlags) draft(kind, path string) (draft starter.Draft, next string, err error) {
	next = "import " + path + " " + f.from
	if f.percent {
		next += " --percent"
	}
	switch {
	case f == studyInitFlags{} && kind == "study":
		return starter.Draft{Text: starter.Study}, "run " + path, nil
	case f == studyInitFlags{}:
		return starter.Draft{Text: starter.Experiment}, "bench " + path, nil
	case kind != "study" || f.from == "" || (f.minimize == "") == (f.maximize == ""):
		err = usageError{errors.New("to draft a study from a table, give --from and one of --minimize and --maximize")}
	case f.minimize != "":
		draft, err = starter.FromTable(f.from, f.minimize, "minimize", f.percent)
	default:
		draft, err = starter.FromTable(f.from, f.maximize, "maximize", f.percent)
	}
	return draft, next, withPercentHint(err)
}
