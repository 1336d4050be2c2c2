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
	// read is how far Update has followed its histories.
	read core.Bookmark
}

// Update returns the message that turns m into history, and applies it to m.
func (m *Mirror) Update(history core.History) (*pb.HistoryUpdate, error) {
	n, d := len(history.Records), len(history.Columns)
	if len(history.X.Data) != n*d || len(history.Y) != n*history.Objectives || len(history.C) != n*history.Constraints ||
		(n > 0 && history.X.Dim != d) {
		return nil, errors.New("the history's points, outcomes and records differ in number")
	}
	update := &pb.HistoryUpdate{
		Budget: int64(history.Budget), Batch: uint32(history.Batch), References: Bytes(history.References), Efforts: Bytes(history.Efforts),
		Seed: uint64(history.Seed), State: history.State,
	}
	if !m.precedes(history) {
		*m = Mirror{}
		update.Restart, update.Columns = true, Map(history.Columns, encodeColumn)
		update.Objectives, update.Constraints = uint32(history.Objectives), uint32(history.Constraints)
	}
	changed, _ := m.read.Advance(history)
	changed = slices.DeleteFunc(changed, func(i int) bool { return i < len(m.history.Records) && m.matches(&history, i) })
	var y, c []float64
	for _, i := range changed {
		r := history.Records[i]
		update.Records = append(update.Records, &pb.Record{
			Index: uint32(i), Status: pb.Status(r.Status) + 1, Proposed: r.Proposed, EndedAt: uint32(r.EndedAt),
		})
		y, c = append(y, row(history.Y, i, history.Objectives)...), append(c, row(history.C, i, history.Constraints)...)
	}
	update.X, update.Y, update.C = encodePoints(history.X.Select(changed)), Bytes(y), Bytes(c)
	_, err := m.Apply(update)
	return update, err
}

func row[T any](values []T, i, width int) []T { return values[i*width : (i+1)*width] }

// precedes reports whether changing and adding trials can turn m into history.
func (m *Mirror) precedes(history core.History) bool {
	old := &m.history
	return m.started && len(old.Records) <= len(history.Records) &&
		old.Objectives == history.Objectives && old.Constraints == history.Constraints &&
		(len(old.X.Inactive) == 0) == (len(history.X.Inactive) == 0) &&
		slices.EqualFunc(old.Columns, history.Columns, func(a, b core.Column) bool {
			b.Name = Text(b.Name)
			return a == b
		})
}

// matches reports whether m has trial i as history does.
func (m *Mirror) matches(history *core.History, i int) bool {
	old, d := &m.history, len(history.Columns)
	return old.Records[i] == history.Records[i] &&
		sameBits(old.Y, history.Y, i, history.Objectives) &&
		sameBits(old.C, history.C, i, history.Constraints) &&
		sameBits(old.X.Data, history.X.Data, i, d) &&
		(len(old.X.Inactive) == 0 || sameBits(old.X.Inactive, history.X.Inactive, i, d))
}

func sameBits[T float64 | bool](a, b []T, i, width int) bool {
	return bytes.Equal(Bytes(row(a, i, width)), Bytes(row(b, i, width)))
}

// Apply brings m up to date and returns the whole run, whose slices the next
// call changes in place.
func (m *Mirror) Apply(update *pb.HistoryUpdate) (core.History, error) {
	h := &m.history
	if update.Restart {
		*h = core.History{
			Columns: Map(update.Columns, decodeColumn), Objectives: int(update.Objectives), Constraints: int(update.Constraints),
			Journal: new(core.Journal),
		}
		m.started = true
	}
	var d Decoder
	x, y, c := d.points("x", update.X), d.Floats("y", update.Y), d.Floats("c", update.C)
	h.References, h.Efforts = d.Floats("references", update.References), d.Floats("efforts", update.Efforts)
	if n := len(update.Records); x.Len() != n || len(y) != n*h.Objectives || len(c) != n*h.Constraints {
		d.failf("the update's points, outcomes and records differ in number")
	}
	if d.Err != nil {
		return core.History{}, d.Err
	}
	h.X.Dim, h.Budget, h.Batch, h.Seed, h.State = len(h.Columns), int(update.Budget), int(update.Batch), core.Seed(update.Seed), update.State
	for i, r := range update.Records {
		if err := m.put(r, x.Slice(i, i+1), row(y, i, h.Objectives), row(c, i, h.Constraints)); err != nil {
			return core.History{}, err
		}
	}
	return *h, nil
}

func (m *Mirror) put(r *pb.Record, x core.Points, y, c []float64) error {
	h, i := &m.history, int(r.Index)
	record := core.Record{Status: core.Status(r.Status - 1), Proposed: r.Proposed, EndedAt: int(r.EndedAt)}
	switch n := len(h.Records); {
	case i > n:
		return fmt.Errorf("the update has trial %d, but only %d came before", i, n)
	case i == n:
		h.Records, h.Y, h.C = append(h.Records, record), append(h.Y, y...), append(h.C, c...)
		h.X.Append(x)
	default:
		h.Records[i] = record
		h.Journal.Note(i)
		copy(h.Y[i*len(y):], y)
		copy(h.C[i*len(c):], c)
		old := h.X.Slice(i, i+1)
		copy(old.Data, x.Data)
		copy(old.Inactive, x.Inactive)
	}
	return nil
}
