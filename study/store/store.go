package store

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// ErrGone is wrapped by the error for a store that has been deleted, moved, emptied or replaced since it was opened.
var ErrGone = errors.New("while in use")

func gone(how string) error { return fmt.Errorf("it has been %s %w", how, ErrGone) }

// Store holds one study. It is safe for concurrent use.
type Store interface {
	// Read returns the study as it is, but only the trials and versions written after a revision.
	Read(ctx context.Context, since int64) (Snapshot, error)
	// Write shows decide what Read would return, and makes its change before
	// any other writer can act. The change is made whole or not at all, and is
	// durable once Write returns nil. Unless it is empty, it raises the revision by one.
	//
	// If a connection is lost before the change is made, decide is called again,
	// with what has been written since its last call. An error means that nothing
	// was changed, unless it wraps [ErrInDoubt].
	Write(ctx context.Context, since int64, decide func(Snapshot) (Change, error)) error
	// WriteFew is like Write, but shows decide no versions, and only those trials that have one of the numbers, which must differ.
	WriteFew(ctx context.Context, numbers []int, decide func(Snapshot) (Change, error)) error
	// TakeTurn waits until nobody else has the turn, which lasts until release
	// is called or the process ends. It holds up neither Read nor Write. As it
	// is lost unawares with a connection or by silence, a write must check what it relies on.
	TakeTurn(ctx context.Context) (release func(), err error)
	Close() error
}

// Snapshot is a store at one revision.
type Snapshot struct {
	Revision int64
	// Now is the time by the store's clock.
	Now    time.Time
	Header Header
	// Trials are in the order of their numbers, and Versions in that of their writing.
	Trials   []Trial
	Versions []Version
	Leases   []Lease
}

// Change is what one write does.
type Change struct {
	// Header, if not nil, replaces the stored one.
	Header *Header
	// Trials and Leases are added, or replace those with the same number or owner.
	Trials   []Trial
	Leases   []Lease
	Versions []Version
	// Released lists the owners whose leases are removed.
	Released []string
}

// IsEmpty reports whether c changes nothing.
func (c Change) IsEmpty() bool {
	return c.Header == nil && len(c.Trials)+len(c.Leases)+len(c.Versions)+len(c.Released) == 0
}

// Header is what belongs to the study as a whole. It is stored as JSON.
type Header struct {
	// Seed is that of the last suggestion, or nil before the first.
	Seed *uint64 `json:"seed,omitempty,string"`
	// Goals holds "minimize" or "maximize" for each name that has been an objective.
	Goals map[string]string `json:"goals,omitempty"`
	// MethodState is what the last suggestion left for the next, and Method
	// identifies everything that it depends on.
	Method      string `json:"method,omitempty"`
	MethodState []byte `json:"method_state,omitempty"`
	// Files holds marks of the study files that have written to a shared
	// database under this name, and Source says where the last of them is.
	Files  []string `json:"files,omitempty"`
	Source string   `json:"source,omitempty"`
	// Commands holds marks of the commands whose results the user has said belong together. It is empty until a run has handed out a trial.
	Commands []string `json:"commands,omitempty"`
	// Totals spares a writer the reading of every trial. It follows from them, so it may be missing or out of date.
	Totals Totals `json:"totals,omitzero"`
}

// Totals sums up the trials at one revision, as one study file reads them.
type Totals struct {
	Revision int64 `json:"revision"`
	// File is the mark of that file, which misreads none of them.
	File string `json:"file"`
	// Trials and Places are the highest number and the highest place.
	Trials   int `json:"trials"`
	Places   int `json:"places"`
	Complete int `json:"complete"`
	Feasible int `json:"feasible"`
}

// State says what has become of a trial.
type State string

// The states.
const (
	Pending   State = "pending"
	Complete  State = "complete"
	Failed    State = "failed"
	Lost      State = "lost"
	Retracted State = "retracted"
)

// Origin says who chose a trial's setting.
type Origin string

// The origins.
const (
	// Suggested settings come from the method.
	Suggested Origin = "suggested"
	// Queued settings come from the user, and are handed out like suggestions.
	Queued Origin = "queued"
	// Given settings come from the user together with their results.
	Given Origin = "given"
)

// Content is the part of a trial that a user can correct.
type Content struct {
	State      State
	Parameters Parameters
	// Outcomes holds finite values and standard errors.
	Outcomes map[string]float64
	// Note is for people to read.
	Note string
}

// Trial is a stored trial. Times keep their microseconds, and are zero until they apply.
type Trial struct {
	// Number counts from 1, without gaps.
	Number int
	Content
	Origin Origin
	// Place is the trial's position in the history that the method sees, from
	// 1. It is 0 for a lost trial that has passed its place on.
	Place int
	// Rerun is the number of the trial that ran this one's setting again, or 0.
	Rerun int
	// Continues is the number of the trial that this one takes to a higher fidelity, or 0.
	Continues int
	// Owner names the lease of the run that took the trial, or else the sheet that gave its result, if there is one.
	Owner string
	// Started is when the trial was handed out.
	Started, Ended time.Time
	// AddKey and AskKey identify the requests that added the trial and handed it out, or are 0.
	AddKey, AskKey int64
}

// Version is a trial as it was before a correction.
type Version struct {
	Trial int
	Content
	// Until is the time of the correction.
	Until time.Time
}

// Lease shows that a run is alive.
type Lease struct {
	Owner string
	// Process describes the run's process to others on its machine.
	Process          string
	Renewed, Expires time.Time
}
