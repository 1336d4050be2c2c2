package yamlfile

import (
	"errors"
	"slices"
)

const (
	maxMistakes = 20
	maxQuoted   = 60 // characters of the user's text in a message
	givenTwice  = "this key was already given on line %d"
)

// mistakes collects the errors of one pass over a file.
type mistakes struct {
	found []*Error
	more  bool
}

func (m *mistakes) add(at *value, format string, args ...any) {
	if len(m.found) == maxMistakes {
		m.more = true
		return
	}
	e := at.errorf(format, args...)
	// An alias repeats the mistakes of its anchor.
	if !slices.ContainsFunc(m.found, func(old *Error) bool {
		return old.Line == e.Line && old.Err.Error() == e.Err.Error() && (at.merged || old.Path == e.Path)
	}) {
		m.found = append(m.found, e)
	}
}

// err returns the mistakes in the order of their lines, or nil.
func (m *mistakes) err() error {
	slices.SortStableFunc(m.found, func(a, b *Error) int { return a.Line - b.Line })
	var errs []error
	for _, e := range m.found {
		errs = append(errs, e)
	}
	if m.more {
		errs = append(errs, &Error{File: m.found[0].File, Err: errors.New("further mistakes are not shown")})
	}
	return errors.Join(errs...)
}

// clip shortens a user's text for a message.
func clip(s string) string {
	count := 0
	for i := range s {
		if count++; count > maxQuoted {
			return s[:i] + "…"
		}
	}
	return s
}
