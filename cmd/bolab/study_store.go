package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/internal/shell"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

// standingStore returns what BOLAB_STORE was. Its first call takes the password
// out of the variable, so that no program that this one starts inherits it.
var standingStore = sync.OnceValue(func() string {
	url, set := os.LookupEnv(store.Variable)
	if set {
		_ = os.Setenv(store.Variable, store.WithoutPassword(url)) // it fails only for a bad name or a NUL
	}
	return url
})

// locate returns the store that one of a command's flags gives, or else BOLAB_STORE.
func locate(command *cobra.Command, flag string) (store.Location, error) {
	given := command.Flag(flag).Value.String()
	where, err := store.Locate(given, standingStore())
	if err != nil && given != "" {
		err = fmt.Errorf("--%s: %w", flag, err)
	}
	if err != nil {
		return where, usageError{err}
	}
	where.Notify = func(line string) { fmt.Fprintln(command.ErrOrStderr(), line) }
	where.Interrupt = command.Context().Done()
	return where, nil
}

// names returns the arguments that name a study and its store on a command line. They hold no password.
func (c studyCall) names(s *study.Study) []string {
	words := []string{c.file.Path}
	if c.where.String() != "" {
		words = append(words, "--store", s.Location.String())
	}
	return words
}

// withholdSecrets keeps the variables from which a store took its password from the programs that this one starts.
func withholdSecrets(where store.Location) {
	for _, name := range where.Secrets() {
		_ = os.Unsetenv(name)
	}
}

// checkForStrayPassword refuses a database's URL with a password anywhere but after
// the flags that take one, before it can be quoted in a message or stored in a note.
func checkForStrayPassword(args []string) error {
	flags := []string{"--store", "--to"}
	for i, arg := range args {
		flag, _, _ := strings.Cut(arg, "=")
		if slices.Contains(flags, flag) || i > 0 && slices.Contains(flags, args[i-1]) || !strings.Contains(strings.ToLower(arg), "postgres") {
			continue
		}
		if regexp.MustCompile(`(?is)postgres[\w+]*:/.*(:.*@|password=)`).MatchString(arg) {
			return fmt.Errorf("argument %d holds a database's URL with a password, which belongs after --store, or better in %s", i+1, store.Variable)
		}
	}
	return nil
}

func newStudyCopy() *cobra.Command {
	command := &cobra.Command{
		Use:   "copy STUDY.yaml --to PATH|URL",
		Short: "Copy a study to another store",
		Long: "Copy a study to another store, with its history, its seed and its method's state, so that the copy\n" +
			"goes on with the same suggestions. It copies all or nothing, and never overwrites a study.",
		Example: "  bolab copy study.yaml --to postgres://me@db/lab\n  bolab copy study.yaml --store postgres://me@db/lab --to archive.db",
		Args:    cobra.ExactArgs(1),
	}
	target := command.Flags().String("to", "", "the `path or URL` of the copy")
	return onStudy(command, func(c studyCall) error {
		if *target == "" {
			return usageError{errors.New("say where the copy goes, with --to")}
		}
		to, err := locate(command, "to")
		if err != nil {
			return err
		}
		return c.open(func(s *study.Study) error {
			copied, err := s.Copy(c.Context(), to)
			if err == nil {
				c.sayCopied(s, copied)
			}
			return err
		})
	})
}

func (c studyCall) sayCopied(s *study.Study, copied study.Copied) {
	c.say(fmt.Sprintf("copied %s from %s; to go on with the copy, use --store %s", view.Count(copied.Trials, "trial"), s.Location, shell.Quote(copied.Location.String())))
	if copied.Running > 0 {
		c.say(fmt.Sprintf("note: runs were working on %s; the copy gets those results only if it finds their files", view.Count(copied.Running, "trial")))
	}
	if _, err := os.Stat(s.Folder()); err == nil && copied.Folder != "" {
		c.say(fmt.Sprintf("note: logs and checkpoints stay in %s; the copy looks for them in %s", s.Folder(), copied.Folder))
	}
}
