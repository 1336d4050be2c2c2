package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/store"
)

// plan is a batch that has not been stored yet.
type plan struct {
	// waiting holds queued and lost trials to hand out, and suggested new ones.
	waiting, suggested []Trial
	warnings           []string
	// state is the method's, after the last of the suggestions.
	state       []byte
	purse       purse
	stop        string
	interrupted bool
}

func (s *Study) plan(ctx context.Context, adviser *Adviser, request Request, within *space.Space) (plan, error) {
	var err error
	s.mu.Lock()
	p, wanted := s.ledger.allot(request)
	if wanted > 0 {
		err = adviser.catchUp(&s.ledger)
	}
	s.mu.Unlock()
	for err == nil && len(p.suggested) < wanted {
		var suggestion loop.Suggestion
		if suggestion, err = adviser.suggest(ctx, within, request.Fallback); err != nil {
			break
		}
		t, effort := s.suggested(suggestion, request.Owner)
		if shortage := p.purse.take(effort); shortage != "" {
			p.stop, adviser.loop = shortage, nil // it holds a suggestion that the store will not
			break
		}
		if p.suggested, p.state = append(p.suggested, t), adviser.loop.State(); suggestion.FellBack {
			p.warnings = append(p.warnings, suggestion.Note)
		}
		if request.Progress != nil {
			request.Progress(len(p.suggested), wanted)
		}
	}
	if err != nil && ctx.Err() != nil && len(p.suggested) > 0 {
		p.stop = fmt.Sprintf("interrupted after %d of %d trials", len(p.waiting)+len(p.suggested), len(p.waiting)+wanted)
		p.interrupted = true
		return p, nil
	}
	if errors.Is(err, loop.ErrExhausted) {
		p.stop = "space exhausted: found no allowed setting that has not been suggested"
		return p, nil
	}
	return p, err
}

// suggested returns the trial that a suggestion would become, and its effort.
func (s *Study) suggested(suggestion loop.Suggestion, owner *Owner) (Trial, float64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := Trial{Trial: store.Trial{Origin: store.Suggested, Content: store.Content{Note: suggestion.Note}}}
	t = t.withSetting(suggestion.Setting)
	if suggestion.Continues >= 0 {
		// A run finds no checkpoint of a trial that was run by hand.
		if earlier := s.ledger.places[suggestion.Continues]; owner == nil || s.ledger.trial(earlier).wasRun() {
			t.Continues = earlier
		}
	}
	return t, s.ledger.effort(t)
}

// allot plans for the waiting trials, and returns how many suggestions may follow them.
func (l *ledger) allot(request Request) (p plan, suggestions int) {
	count := request.Count
	if budget := cmp.Or(request.Budget, l.spec.Budget); budget > 0 && budget-l.spent < count {
		count = max(budget-l.spent, 0)
		p.stop = fmt.Sprintf("budget reached: %d of %d trials", l.spent+count, budget)
		if l.spent > budget {
			p.stop = fmt.Sprintf("budget reached: it is %d in all, and the study already has %d trials", budget, l.spent)
		}
	}
	waiting := slices.DeleteFunc(l.listed(l.waiting), func(t Trial) bool { return !hasValues(t.Setting, request.Fixed) })
	slices.SortStableFunc(waiting, func(a, b Trial) int { return cmp.Compare(b.State, a.State) }) // pending before lost
	p.purse = l.purse()
	for i, t := range waiting[:min(count, len(waiting))] {
		if shortage := p.purse.take(l.effort(t)); shortage != "" {
			count, p.stop = i, shortage
			break
		}
	}
	p.waiting = waiting[:min(count, len(waiting))]
	if len(waiting) > count && p.stop != "" {
		p.stop += fmt.Sprintf("; a larger one would also run trial %d", waiting[count].Number)
	}
	if rule := l.satisfied(); rule != "" && len(waiting) < request.Count {
		p.stop = rule
		return p, 0
	}
	if shortage := p.purse.shortage(0); shortage != "" && count > len(p.waiting) {
		p.stop = shortage
		return p, 0
	}
	return p, count - len(p.waiting)
}

// hasValues reports whether a setting agrees with the fixed values wherever both have one.
func hasValues(setting, fixed space.Setting) bool {
	for j, v := range fixed {
		if !math.IsNaN(v) && !math.IsNaN(setting[j]) && setting[j] != v {
			return false
		}
	}
	return true
}
