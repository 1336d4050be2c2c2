package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

func studyCommands() []*cobra.Command {
	return []*cobra.Command{
		newStudyInit(), newStudyRun(), newStudyAsk(), newStudyAdd(), newStudyTell(),
		newStudyImport(), newStudyTrials(), newStudyBest(), newStudyPredict(), newStudyCopy(), newServe(),
	}
}

// studyCall is a call of a command whose first argument is a study's file.
type studyCall struct {
	*cobra.Command
	file  *spec.Study
	where store.Location
	// args holds the arguments after the file.
	args []string
}

// onStudy gives a command the flag --store, and an action on the loaded file.
func onStudy(command *cobra.Command, action func(studyCall) error) *cobra.Command {
	return onLoaded(spec.Load, command, action)
}

// onLoaded is like onStudy with another way to load the file.
func onLoaded(load func(string) (*spec.Study, error), command *cobra.Command, action func(studyCall) error) *cobra.Command {
	command.Flags().String("store", "", "the store: a `path or URL`, such as postgres://USER@HOST/DATABASE (default $BOLAB_STORE, or STUDY.db beside STUDY.yaml)")
	count := command.Args
	command.Args = func(command *cobra.Command, args []string) error {
		switch {
		case len(args) > 0 && slices.Contains([]string{".csv", ".xlsx", ".db"}, strings.ToLower(filepath.Ext(args[0]))):
			return fmt.Errorf("the study's YAML file comes first, not %s: bolab %s", args[0], command.Use)
		case count(command, args) != nil:
			return fmt.Errorf("expected bolab %s, but got %s", command.Use, view.Count(len(args), "argument"))
		}
		return nil
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		where, err := locate(command, "store")
		if err != nil {
			return err
		}
		file, err := load(args[0])
		if err == nil {
			err = action(studyCall{command, file, where, args[1:]})
		}
		if errors.As(err, new(study.InputError)) {
			return usageError{err}
		}
		return err
	}
	return command
}

// open runs an action on the study with its store.
func (c studyCall) open(action func(*study.Study) error) error {
	withholdSecrets(c.where)
	s, err := study.Open(c.Context(), c.file, c.where)
	if err != nil {
		return err
	}
	defer s.Close()
	return action(s)
}

// studyMethod is study.NewAdviser or study.NewForecaster.
type studyMethod func(context.Context, *spec.Study, *host.Catalog) (*study.Adviser, error)

// advise is like open, but first starts a method, whose plugins load while the store is read.
func (c studyCall) advise(start studyMethod, action func(*study.Study, *study.Adviser) error) error {
	return c.withAdviser(start, func(adviser *study.Adviser) error {
		return c.open(func(s *study.Study) error { return action(s, adviser) })
	})
}

func (c studyCall) withAdviser(start studyMethod, action func(*study.Adviser) error) error {
	catalog := newCatalog(c.Command)
	adviser, err := start(c.Context(), c.file, catalog)
	catalog.Close()
	if err != nil {
		return err
	}
	defer adviser.Close()
	return action(adviser)
}

// say prints lines that are not data.
func (c studyCall) say(lines ...string) {
	for _, line := range lines {
		if line != "" {
			fmt.Fprintln(c.ErrOrStderr(), line)
		}
	}
}
