package conformance

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/spelling"
)

// Subject is a source of parts to check.
type Subject[T any] struct {
	// Open returns a new part. If fresh is set, it should be in a process that has answered nothing yet.
	Open func(ctx context.Context, fresh bool) (T, error)
	// Timeout, if not 0, ends the context of a call that takes longer.
	Timeout time.Duration
	// InProcess reports that the parts share memory with their caller, so that
	// what they do to their arguments can be seen.
	InProcess bool
}

// Status is the verdict of a check.
type Status uint8

// The verdicts.
const (
	Passed Status = iota
	Failed
	// Skipped checks do not apply, or cannot run.
	Skipped
)

// Result is what one check found.
type Result struct {
	Check  string
	Status Status
	// Note holds a measurement, or the reason for skipping.
	Note string
	// Expected, Got and Fix explain a failure.
	Expected, Got, Fix string
}

// check is one rule for parts of type T.
type check[T any] struct {
	name, expected, fix string
	// requires lists the capabilities without which the rule does not apply.
	requires []core.Capability
	// essential reports that no later check means anything if this one fails.
	essential bool
	run       func(*session[T]) error
}

// session is one pass through a suite.
type session[T any] struct {
	*monitor
	ctx     context.Context
	subject Subject[T]
	guard   func(*monitor, T) T
	// part serves most checks, and so grows ever more used.
	part   T
	traits core.Traits
	note   string
}

// skip is the error of a check that does not apply.
type skip string

func (s skip) Error() string { return string(s) }

// open returns a new part under guard.
func (s *session[T]) open(fresh bool) (part T, err error) {
	defer recoverTo(&err)
	if part, err = s.subject.Open(s.ctx, fresh); err != nil {
		return part, err
	}
	s.traits = core.TraitsOf(part)
	return s.guard(s.monitor, part), nil
}

func (s *session[T]) notef(format string, args ...any) { s.note = fmt.Sprintf(format, args...) }

// runSuite yields each check's result as soon as it is known. It ends early if ctx does.
func runSuite[T any](ctx context.Context, subject Subject[T], guard func(*monitor, T) T, checks []check[T]) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		s := &session[T]{ctx: ctx, subject: subject, guard: guard}
		s.monitor = &monitor{timeout: subject.Timeout, watching: subject.InProcess}
		for i, c := range checks {
			result := s.run(c)
			if ctx.Err() != nil || !yield(result) {
				return
			}
			// After one hang, waiting out the others would tell nothing new.
			if left := len(checks) - i - 1; result.Status == Failed && (c.essential || s.hung) && left > 0 {
				yield(Result{Check: fmt.Sprintf("%d more checks", left), Status: Skipped, Note: "mend the failure above first"})
				return
			}
		}
	}
}

func (s *session[T]) run(c check[T]) Result {
	for _, capability := range c.requires {
		if !s.traits.Has(capability) {
			return Result{Check: c.name, Status: Skipped, Note: "it does not provide " + string(capability)}
		}
	}
	s.note = ""
	err := c.run(s)
	if err == nil {
		return Result{Check: c.name, Note: s.note}
	}
	if reason, ok := errors.AsType[skip](err); ok {
		return Result{Check: c.name, Status: Skipped, Note: string(reason)}
	}
	result := Result{Check: c.name, Status: Failed, Expected: c.expected, Got: err.Error(), Fix: c.fix}
	if known, ok := errors.AsType[*diagnosis](err); ok {
		result.Fix = known.fix
	}
	return result
}

// opens is the first check of a method's part, which may declare what is allowed.
func opens[T any](allowed core.Traits) check[T] {
	return check[T]{
		name: "opens", essential: true,
		expected: "a part that declares only capabilities that exist for its kind",
		fix:      "mend the error, or the declaration of what it provides and needs",
		run: func(s *session[T]) (err error) {
			if s.part, err = s.open(true); err != nil {
				return err
			}
			return errors.Join(allAmong("provides", s.traits.Provides, allowed.Provides), allAmong("needs", s.traits.Needs, allowed.Needs))
		},
	}
}

func allAmong(verb string, declared, known []core.Capability) error {
	var names []string
	for _, c := range known {
		names = append(names, string(c))
	}
	for _, c := range declared {
		if !slices.Contains(known, c) {
			return fmt.Errorf("it %s %q%s", verb, c, spelling.Hint(string(c), names))
		}
	}
	return nil
}

// keepsOff must come after every check but the timing.
func keepsOff[T any]() check[T] {
	return check[T]{
		name:     "leaves arguments and answers alone",
		expected: "no change to an argument, or to an answer once it is given",
		fix:      "copy a slice before changing it, and return new slices from every call",
		run: func(s *session[T]) error {
			if !s.subject.InProcess {
				return skip("it has copies of them, in its own process")
			}
			return s.stopWatching()
		},
	}
}

// speed reports the rates that measure returns, and never fails.
func speed[T any](measure func(*session[T]) (string, error)) check[T] {
	return check[T]{name: "speed", run: func(s *session[T]) (err error) {
		if s.note, err = measure(s); err != nil {
			return skip(err.Error())
		}
		return nil
	}}
}

// rate calls f for a moment, and says how many calls it would make in a second.
func rate(f func() error) (string, error) {
	const moment = 30 * time.Millisecond
	calls, began := 0, time.Now()
	for ; calls == 0 || time.Since(began) < moment; calls++ {
		if err := f(); err != nil {
			return "", err
		}
	}
	perSecond := float64(calls) / time.Since(began).Seconds()
	if perSecond < 10 {
		return fmt.Sprintf("%.2g", perSecond), nil
	}
	return fmt.Sprintf("%.0f", perSecond), nil
}
