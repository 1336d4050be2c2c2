package wire

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
)

// Mirror is the copy of a run that each end of a stream keeps, so that only
// changes need to travel. The zero Mirror has seen nothing.
type Mirror struct {
	history core.History
	started bool
}

// Update returns the message that turns m into history, and applies it to m.
func (m *Mirror) Update(history core.History) (*pb.HistoryUpdate, error) {
	n, d, k := len(history.Records), len(history.Columns), history.Objectives
	if len(history.X.Data) != n*d || len(history.Y) != n*k || (n > 0 && history.X.Dim != d) {
		return nil, errors.New("the history's points, outcomes and records differ in number")
	}
	update := &pb.HistoryUpdate{Budget: int64(history.Budget), Seed: uint64(history.Seed), State: history.State}
	var changed []int
	known := 0
	if m.precedes(history) {
		known = len(m.history.Records)
		changed = m.appendChanged(nil, &history, 0, known)
	} else {
		update.Restart, update.Columns, update.Objectives = true, Map(history.Columns, encodeColumn), uint32(k)
	}
	for i := known; i < n; i++ {
		changed = append(changed, i)
	}
	var y []float64
	for _, i := range changed {
		r := history.Records[i]
		update.Records = append(update.Records, &pb.Record{
			Index: uint32(i), Status: pb.Status(r.Status) + 1, Proposed: r.Proposed, EndedAt: uint32(r.EndedAt),
		})
		y = append(y, history.Y[i*k:(i+1)*k]...)
	}
	update.X, update.Y = encodePoints(history.X.Select(changed)), Bytes(y)
	_, err := m.Apply(update)
	return update, err
}

// precedes reports whether changing and adding trials can turn m into history.
func (m *Mirror) precedes(history core.History) bool {
	old := &m.history
	return m.started && len(old.Records) <= len(history.Records) && old.Objectives == history.Objectives &&
		(len(old.X.Inactive) == 0) == (len(history.X.Inactive) == 0) &&
		slices.EqualFunc(old.Columns, history.Columns, func(a, b core.Column) bool {
			b.Name = Text(b.Name)
			return a == b
		})
}

// appendChanged appends the trials in [from, to) that differ from m's. The
// caller may have changed any of them in place, so all are compared, but in
// long stretches of memory at a time.
func (m *Mirror) appendChanged(changed []int, history *core.History, from, to int) []int {
	const stretch = 256
	if to-from <= stretch && m.matches(history, from, to) {
		return changed
	}
	if to-from == 1 {
		return append(changed, from)
	}
	middle := (from + to) / 2
	return m.appendChanged(m.appendChanged(changed, history, from, middle), history, middle, to)
}

func (m *Mirror) matches(history *core.History, from, to int) bool {
	old, d, k := &m.history, len(history.Columns), history.Objectives
	return slices.Equal(old.Records[from:to], history.Records[from:to]) &&
		sameBits(old.Y, history.Y, from*k, to*k) &&
		sameBits(old.X.Data, history.X.Data, from*d, to*d) &&
		(len(old.X.Inactive) == 0 || sameBits(old.X.Inactive, history.X.Inactive, from*d, to*d))
}

func sameBits[T float64 | bool](a, b []T, from, to int) bool {
	return bytes.Equal(Bytes(a[from:to]), Bytes(b[from:to]))
}

// Apply brings m up to date and returns the whole run, whose slices the next
// call changes in place.
func (m *Mirror) Apply(update *pb.HistoryUpdate) (core.History, error) {
	h := &m.history
	if update.Restart {
		*h = core.History{Columns: Map(update.Columns, decodeColumn), Objectives: int(update.Objectives)}
		m.started = true
	}
	var d Decoder
	x, y, k := d.points("x", update.X), d.Floats("y", update.Y), h.Objectives
	if n := len(update.Records); x.Len() != n || len(y) != n*k {
		d.failf("the update's points, outcomes and records differ in number")
	}
	if d.Err != nil {
		return core.History{}, d.Err
	}
	h.X.Dim, h.Budget, h.Seed, h.State = len(h.Columns), int(update.Budget), core.Seed(update.Seed), update.State
	for row, r := range update.Records {
		if err := m.put(r, x.Slice(row, row+1), y[row*k:(row+1)*k]); err != nil {
			return core.History{}, err
		}
	}
	return *h, nil
}

func (m *Mirror) put(r *pb.Record, x core.Points, y []float64) error {
	h, i := &m.history, int(r.Index)
	record := core.Record{Status: core.Status(r.Status - 1), Proposed: r.Proposed, EndedAt: int(r.EndedAt)}
	switch n := len(h.Records); {
	case i > n:
		return fmt.Errorf("the update has trial %d, but only %d came before", i, n)
	case i == n:
		h.Records, h.Y = append(h.Records, record), append(h.Y, y...)
		h.X.Append(x)
	default:
		h.Records[i] = record
		copy(h.Y[i*len(y):], y)
		old := h.X.Slice(i, i+1)
		copy(old.Data, x.Data)
		copy(old.Inactive, x.Inactive)
	}
	return nil
}
