package service

import (
	"bytes"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

// records is trials in JSON, as the commands print them.
type records []json.RawMessage

func (s *served) records(trials ...study.Trial) (records, error) {
	table := view.Trials(s.Spec, trials, output.JSON, 0)
	for j, column := range table.Columns {
		// A client relies on these names, and in JSON they cannot clash with the study's own.
		if column.Group == "" {
			table.Columns[j].Name = column.Name[strings.LastIndexByte(column.Name, '_')+1:]
		}
	}
	var text bytes.Buffer
	if err := table.Write(&text, output.JSON); err != nil {
		return nil, err
	}
	var each records
	return each, json.Unmarshal(text.Bytes(), &each)
}

// recorded is the answer to a request that may have changed a trial.
type recorded struct {
	Trial   json.RawMessage `json:"trial"`
	Remarks []string        `json:"remarks,omitempty"`
}

func (s *served) recorded(t study.Trial) (any, error) {
	each, err := s.records(t)
	if err != nil {
		return nil, err
	}
	answer := recorded{Trial: each[0]}
	if t.State == store.Complete || t.IsQueued() {
		answer.Remarks = view.Recorded(s.Spec, t)[1:]
	}
	return answer, nil
}

func (s *served) checkRoom(more int) error {
	if s.Len()+more > maxLength {
		return refuse(http.StatusConflict, "the service lets a study have at most %d trials", maxLength)
	}
	return nil
}

func (s *Service) ask(r *http.Request, open *served) (any, error) {
	body := struct {
		Count int            `json:"count"`
		Fix   map[string]any `json:"fix"`
		Lease bool           `json:"lease"`
	}{Count: 1}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	if body.Count < 1 || body.Count > maxCount {
		return nil, malformed("count must be from 1 to %d, not %d", maxCount, body.Count)
	}
	fixed, err := settingOf(open.Spec, body.Fix)
	if err != nil {
		return nil, err
	}
	if err := open.checkRoom(body.Count); err != nil {
		return nil, err
	}
	batch, err := s.suggest(r, open, study.Request{Count: body.Count, Fixed: fixed, Key: keyOf(r, body), Fallback: true}, body.Lease)
	if err != nil {
		return nil, err
	}
	answer := struct {
		Trials   records  `json:"trials"`
		Stop     string   `json:"stop,omitzero"`
		Remarks  []string `json:"remarks,omitempty"`
		Warnings []string `json:"warnings,omitempty"`
	}{Stop: batch.Stop, Remarks: view.Remarks(open.Spec, batch), Warnings: batch.Warnings}
	if batch.Interrupted {
		answer.Stop += ", as " + s.classify(r.Context().Err()).Error() + "; ask again for the rest"
	}
	answer.Trials, err = open.records(batch.Trials...)
	return answer, err
}

func (s *Service) suggest(r *http.Request, open *served, request study.Request, leased bool) (batch study.Batch, err error) {
	if err := open.asking.enter(r.Context()); err != nil {
		return batch, err
	}
	defer open.asking.leave()
	if leased {
		request.Owner = open.owner()
	}
	err = s.suggesters.run(r.Context(), open.adviser, func() error {
		batch, err = open.Ask(r.Context(), open.adviser, request)
		return err
	})
	return batch, err
}

func add(r *http.Request, s *served) (any, error) {
	var body result
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	report, err := body.report(s.Spec)
	if err != nil {
		return nil, err
	}
	if err := s.checkRoom(1); err != nil {
		return nil, err
	}
	report.Key = keyOf(r, body)
	t, err := s.Add(r.Context(), report)
	if err != nil {
		return nil, err
	}
	return s.recorded(t)
}

func addAll(r *http.Request, s *served) (_ any, err error) {
	var body struct {
		Trials []result `json:"trials"`
	}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	reports := make([]study.Report, len(body.Trials))
	if len(reports) < 1 || len(reports) > maxCount {
		return nil, malformed("trials must have from 1 to %d entries, not %d", maxCount, len(reports))
	}
	for i, entry := range body.Trials {
		if reports[i], err = entry.report(s.Spec); err != nil {
			return nil, malformed("entry %d: %w", i+1, err)
		}
	}
	if err := s.checkRoom(len(reports)); err != nil {
		return nil, err
	}
	added, err := s.AddAll(r.Context(), reports, keyOf(r, body))
	numbers := make([]int, len(added))
	for i, t := range added {
		numbers[i] = t.Number
	}
	return map[string]any{"numbers": numbers}, err
}

// onTrial returns a handler that works on the trial that the path names.
func onTrial(handle func(*http.Request, *served, int) (any, error)) studyHandler {
	return func(r *http.Request, open *served) (any, error) {
		number, _ := strconv.Atoi(r.PathValue("trial"))
		if number > open.Len() {
			if _, err := open.Refresh(r.Context()); err != nil {
				return nil, err
			}
		}
		if number < 1 || number > open.Len() {
			return nil, refuse(http.StatusNotFound, "there is no trial %.40q; the study has %s", r.PathValue("trial"), view.Count(open.Len(), "trial"))
		}
		return handle(r, open, number)
	}
}

func tell(r *http.Request, s *served, number int) (any, error) {
	var body struct {
		result
		Amend bool `json:"amend"`
	}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	report, err := body.report(s.Spec)
	if err != nil {
		return nil, err
	}
	t, _, err := s.Tell(r.Context(), number, report, body.Amend)
	if err != nil {
		return nil, err
	}
	return s.recorded(t)
}

func retract(r *http.Request, s *served, number int) (any, error) {
	return s.end(r, number, func(note string) error { return s.Retract(r.Context(), []int{number}, note) })
}

func abandon(r *http.Request, s *served, number int) (any, error) {
	return s.end(r, number, func(note string) error { return s.Abandon(r.Context(), number, note) })
}

// end answers a request that ends a trial without a result.
func (s *served) end(r *http.Request, number int, act func(note string) error) (any, error) {
	var body struct {
		Note string `json:"note"`
	}
	if err := decode(r, &body); err != nil {
		return nil, err
	}
	if err := checkNote(body.Note); err != nil {
		return nil, err
	}
	if err := act(body.Note); err != nil {
		return nil, err
	}
	t, _ := s.Trial(number)
	return s.recorded(t)
}

func showTrial(r *http.Request, s *served, number int) (any, error) {
	if _, err := s.Refresh(r.Context()); err != nil {
		return nil, err
	}
	t, earlier := s.Trial(number)
	for i := range earlier {
		earlier[i].Started = earlier[i].Ended // or it would seem to be queued
	}
	each, err := s.records(append(earlier, t)...)
	if err != nil {
		return nil, err
	}
	return map[string]any{"trial": each[len(earlier)], "history": each[:len(earlier)]}, nil
}

func listTrials(r *http.Request, s *served) (any, error) {
	after, err := wholeQuery(r, "after", 0, 1<<31-1, 0)
	if err != nil {
		return nil, err
	}
	limit, err := wholeQuery(r, "limit", 1, maxCount, maxCount)
	if err != nil {
		return nil, err
	}
	states := r.URL.Query()["state"]
	for _, state := range states {
		if !slices.Contains(study.States, store.State(state)) {
			return nil, malformed("state: %.40q is not one of %v", state, study.States)
		}
	}
	if _, err := s.Refresh(r.Context()); err != nil {
		return nil, err
	}
	trials := s.Select(after, limit+1, func(t study.Trial) bool {
		return len(states) == 0 || slices.Contains(states, string(t.Shown(s.Spec)))
	})
	var list struct {
		Trials records `json:"trials"`
		Next   int     `json:"next,omitzero"`
	}
	if len(trials) > limit {
		trials, list.Next = trials[:limit], trials[limit-1].Number
	}
	list.Trials, err = s.records(trials...)
	return list, err
}
