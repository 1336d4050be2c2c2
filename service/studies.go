package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/view"
)

// studyHandler is a handler for an open study.
type studyHandler func(*http.Request, *served) (any, error)

// onStudy returns a handler that works on the study that the path names.
func (s *Service) onStudy(handle studyHandler) handler {
	return func(r *http.Request) (result any, err error) {
		err = s.library.use(r.Context(), r.PathValue("study"), func(open *served) error {
			result, err = handle(r, open)
			return err
		})
		return result, err
	}
}

// summary says how far a study has got or, in a list, why it cannot be opened.
type summary struct {
	Name     string `json:"name"`
	Trials   int    `json:"trials"`
	Complete int    `json:"complete"`
	Spent    int    `json:"spent"`
	Budget   int    `json:"budget,omitzero"`
	Standing string `json:"standing,omitzero"`
	Error    string `json:"error,omitzero"`
}

// description adds what a client needs to know of a study's file.
type description struct {
	summary
	Parameters []map[string]string `json:"parameters"`
	Objectives []map[string]string `json:"objectives"`
	Outcomes   []string            `json:"outcomes"`
	StopTime   float64             `json:"stop_time,omitzero"`
}

func (s *served) summarise(ctx context.Context) (summary, error) {
	if _, err := s.Refresh(ctx); err != nil {
		return summary{}, err
	}
	tally := s.Tally()
	result := summary{Name: s.name, Trials: s.Len(), Complete: tally.Complete, Spent: tally.Spent, Budget: s.Spec.Budget}
	if len(tally.Best) > 0 {
		result.Standing = view.Standing(s.Spec, tally.Best)
	} else if tally.Complete > 0 {
		result.Standing = view.NothingFeasible
	}
	return result, nil
}

func describeStudy(r *http.Request, s *served) (any, error) {
	progress, err := s.summarise(r.Context())
	d := description{summary: progress, Outcomes: append([]string{}, s.Spec.Outcomes.Others...), StopTime: s.Spec.Stop.Time.Seconds()}
	for _, p := range s.Spec.Space.Parameters() {
		d.Parameters = append(d.Parameters, map[string]string{"name": p.Name, "type": string(p.Type)})
	}
	for _, objective := range s.Spec.Objectives {
		goal := "minimize"
		if objective.Maximize {
			goal = "maximize"
		}
		d.Objectives = append(d.Objectives, map[string]string{"name": objective.Name, "goal": goal})
	}
	return d, err
}

func (s *Service) listStudies(r *http.Request) (any, error) {
	const pageSize = 100
	limit, err := wholeQuery(r, "limit", 1, pageSize, pageSize)
	if err != nil {
		return nil, err
	}
	names, err := s.library.names()
	if err != nil {
		return nil, err
	}
	after := r.URL.Query().Get("after")
	names = slices.DeleteFunc(names, func(name string) bool { return name <= after })
	list := struct {
		Studies []summary `json:"studies"`
		Next    string    `json:"next,omitzero"`
	}{Studies: make([]summary, min(limit, len(names)))}
	if len(names) > limit {
		list.Next = names[limit-1]
	}
	for i := range list.Studies {
		err := s.library.use(r.Context(), names[i], func(open *served) (err error) {
			list.Studies[i], err = open.summarise(r.Context())
			return err
		})
		if err != nil {
			list.Studies[i] = summary{Name: names[i], Error: err.Error()}
		}
	}
	return list, r.Context().Err()
}

func (s *Service) createStudy(r *http.Request) (any, error) {
	var body struct {
		Name       string          `json:"name"`
		Definition json.RawMessage `json:"definition"`
	}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	if err := checkNewName(body.Name); err != nil {
		return nil, err
	}
	r.SetPathValue("study", body.Name)
	return s.define(r, body.Definition, s.create)
}

func (s *Service) replaceStudy(r *http.Request) (any, error) {
	var body struct {
		Definition json.RawMessage `json:"definition"`
	}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	return s.define(r, body.Definition, s.replace)
}

// definer gives a study the text of its file, and returns the status of the answer.
type definer func(ctx context.Context, name string, text []byte) (int, error)

func (s *Service) define(r *http.Request, definition json.RawMessage, act definer) (any, error) {
	if err := s.defining.enter(r.Context()); err != nil {
		return nil, err
	}
	defer s.defining.leave()
	text, err := textOf(definition)
	if err != nil {
		return nil, err
	}
	status, err := act(r.Context(), r.PathValue("study"), text)
	if err != nil {
		return nil, err
	}
	value, err := s.onStudy(describeStudy)(r)
	return reply{status: status, value: value}, err
}

func (s *Service) create(ctx context.Context, name string, text []byte) (int, error) {
	if path, _, err := s.library.find(name); err == nil {
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, text) {
			return http.StatusOK, nil
		}
		return 0, refuse(http.StatusConflict, "there is already a study named %q, with another definition; choose another name, or replace the definition", name)
	}
	switch names, err := s.library.names(); {
	case err != nil:
		return 0, err
	case s.config.Dir == "":
		return 0, refuse(http.StatusForbidden, "the service has no folder in which to create studies")
	case len(names) >= maxStudies:
		return 0, refuse(http.StatusConflict, "the service has reached its limit of %d studies", maxStudies)
	}
	path := filepath.Join(s.config.Dir, name+".yaml")
	hasStore, err := s.admit(ctx, name, path, text)
	if err != nil {
		return 0, err
	}
	// Or a request could read whichever study it named.
	if hasStore {
		return 0, refuse(http.StatusConflict, "there is already a store for the name %q, though no study file; choose another name", name)
	}
	return http.StatusCreated, s.library.write(path, text)
}

func (s *Service) replace(ctx context.Context, name string, text []byte) (int, error) {
	path, _, err := s.library.find(name)
	if err != nil {
		return 0, err
	}
	old, err := os.ReadFile(path)
	if err == nil && bytes.Equal(old, text) {
		return http.StatusOK, nil
	}
	if _, vetErr := vet(ctx, s.config.Catalog, old); err != nil || vetErr != nil || s.library.named[name] != "" {
		return 0, refuse(http.StatusForbidden, "the file of %q is the operator's, and a request cannot replace it", name)
	}
	if _, err := s.admit(ctx, name, path, text); err != nil {
		return 0, err
	}
	defer s.library.forget(name)
	return http.StatusOK, s.library.write(path, text)
}

// admit returns an error unless a text that was sent can be the file at path, and reports whether its store exists.
func (s *Service) admit(ctx context.Context, name, path string, text []byte) (hasStore bool, err error) {
	defer func() {
		if isInFile(err) || errors.As(err, new(study.InputError)) {
			err = malformed("%s", strings.ReplaceAll(err.Error(), path+":", sentName+":"))
		}
	}()
	given, err := vet(ctx, s.config.Catalog, text)
	if err == nil && (given.hasExpressions() || len(text) > alwaysQuick) {
		err = rehearse(ctx, text)
	}
	if err != nil {
		return false, err
	}
	file, err := spec.Parse(path, text)
	if err != nil {
		return false, err
	}
	open, err := s.library.openStudy(ctx, name, file)
	if err != nil {
		return false, err
	}
	return open.Exists(), open.close()
}
