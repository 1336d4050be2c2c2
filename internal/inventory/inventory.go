// Package inventory lists components with their options and capabilities, for
// a terminal, for programs and for the manual.
package inventory

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// kinds is the order in which components are listed.
var kinds = []sdk.Kind{sdk.KindSurrogate, sdk.KindAcquisition, sdk.KindOptimizer, sdk.KindProblem}

// NameError reports a path or a name that finds nothing of use.
type NameError string

func (e NameError) Error() string { return string(e) }

// Find returns the components of the plugin at a path, or else those of the
// component or plugin of that name. With no word it returns all that a name
// finds. A baseline's entry has no Plugin, and cannot be opened.
func Find(ctx context.Context, catalog *host.Catalog, word string) ([]host.Entry, error) {
	if _, err := os.Stat(word); err == nil {
		return catalog.List(ctx, word)
	}
	entries, err := catalog.List(ctx, "")
	if err != nil {
		return nil, err
	}
	for _, b := range method.Baselines {
		entries = append(entries, host.Entry{Description: sdk.Description{Kind: sdk.KindOptimizer, Name: string(b.Design), Doc: b.Doc}})
	}
	slices.SortStableFunc(entries, func(a, b host.Entry) int { return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind) })
	if word == "" {
		return entries, nil
	}
	var names []string
	var named, served []host.Entry
	for _, e := range entries {
		names = append(names, e.Name)
		if e.Name == word {
			named = append(named, e)
		} else if e.Plugin == word {
			served = append(served, e)
		}
	}
	switch {
	case named != nil:
		return named, nil
	case served != nil:
		return served, nil
	}
	return nil, NameError(fmt.Sprintf("there is no file, folder or component named %q%s", word, spelling.Hint(word, names)))
}

// FindPlugged is like [Find], but refuses baselines. Unless name is empty, it keeps only the components of that name.
func FindPlugged(ctx context.Context, catalog *host.Catalog, word, name string) ([]host.Entry, error) {
	entries, err := Find(ctx, catalog, word)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, e := range entries {
		if names = append(names, e.Name); e.Plugin == "" {
			return nil, NameError(e.Name + " only follows a design, and is no plugin")
		}
	}
	if name != "" && !slices.Contains(names, name) {
		return nil, NameError(fmt.Sprintf("%s serves nothing named %q%s", word, name, spelling.Hint(name, names)))
	}
	return slices.DeleteFunc(entries, func(e host.Entry) bool { return name != "" && e.Name != name }), nil
}

// limits says which values an option takes.
func limits(o sdk.Option) string {
	noun := map[string]string{"float": "a number", "int": "a whole number", "bool": "true or false", "string": "text"}[o.Type()]
	switch {
	case len(o.Enum) > 0:
		return strings.Join(o.Enum, ", ")
	case o.Min != nil && o.Max != nil:
		return fmt.Sprintf("%s from %.15g to %.15g", noun, *o.Min, *o.Max)
	case o.Min != nil:
		return fmt.Sprintf("%s, at least %.15g", noun, *o.Min)
	case o.Max != nil:
		return fmt.Sprintf("%s, at most %.15g", noun, *o.Max)
	}
	return noun
}

// defaultOf returns an option's default as it would be typed in a file.
func defaultOf(o sdk.Option) string { return cmp.Or(fmt.Sprint(o.Default), `""`) }

func words(capabilities []core.Capability) []string {
	list := []string{}
	for _, c := range capabilities {
		list = append(list, string(c))
	}
	return list
}

// summary returns a component's description, followed by its capabilities.
func summary(e host.Entry) string {
	sentences := []string{e.Doc}
	if len(e.Traits.Provides) > 0 {
		sentences = append(sentences, "Provides "+strings.Join(words(e.Traits.Provides), ", ")+".")
	}
	if len(e.Traits.Needs) > 0 {
		sentences = append(sentences, "Needs "+strings.Join(words(e.Traits.Needs), ", ")+".")
	}
	return strings.Join(strings.Fields(strings.Join(sentences, " ")), " ")
}
