package store

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// locator locates one and the same store, each time as another process would.
type locator func() Location

// mustOpen opens or creates a store for the rest of a test. Any goroutine can call it.
func mustOpen(t *testing.T, l Location) Store {
	s, err := Open(t.Context(), l, true)
	if err != nil {
		panic(err)
	}
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

// testStore runs the tests that every kind of store must pass, each on an empty one.
func testStore(t *testing.T, empty func(*testing.T) locator) {
	for name, test := range map[string]func(*testing.T, locator){
		"round trip": testRoundTrip, "changes since": testChangesSince, "all or nothing": testAllOrNothing,
		"writers": testWriters, "turn": testTurn, "migration": testMigration, "missing": testMissing,
		"many records": testManyRecords, "float bits": testFloatBits,
	} {
		t.Run(name, func(t *testing.T) { test(t, empty(t)) })
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, s Store, change Change) error {
	return s.Write(t.Context(), 0, func(Snapshot) (Change, error) { return change, nil })
}

func read(t *testing.T, s Store, since int64) Snapshot {
	t.Helper()
	snapshot, err := s.Read(t.Context(), since)
	check(t, err)
	return snapshot
}

func testRoundTrip(t *testing.T, at locator) {
	moment := time.UnixMicro(7_000_000_000_123_456)
	content := Content{
		State:      Complete,
		Parameters: NewParameters([]Value{{Name: "a'; --", Text: "1.10", IsText: true}, {Name: "<b>", Text: "\x00é漢", IsText: true}, {Name: "tiny", Number: 5e-324}}),
		Outcomes:   map[string]float64{"huge": math.MaxFloat64, "zero": math.Copysign(0, -1)},
		Note:       "two\nlines, \x00, \xff\xfe, \\x41 and 漢",
	}
	want := Snapshot{
		Revision: 1,
		Header:   Header{Seed: new(uint64(math.MaxUint64)), Goals: map[string]string{"y": "maximize"}, Method: "m", MethodState: []byte{0, 255}},
		Trials:   []Trial{{Number: 1, Content: content, Origin: Queued, Place: 2, Rerun: 3, Continues: 4, Owner: "o", Started: moment, AddKey: 5, AskKey: -1 << 63}},
		Versions: []Version{{Trial: 2, Content: content}, {Trial: 1, Content: content, Until: moment}, {Trial: 1, Content: content}},
		Leases:   []Lease{{Owner: "o", Process: "p", Renewed: moment, Expires: moment.Add(time.Second)}},
	}
	check(t, write(t, mustOpen(t, at()), Change{Header: &want.Header, Trials: want.Trials, Versions: want.Versions, Leases: want.Leases}))
	got := read(t, mustOpen(t, at()), 0)
	if want.Now = got.Now; !reflect.DeepEqual(got, want) || !math.Signbit(got.Trials[0].Outcomes["zero"]) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func testChangesSince(t *testing.T, at locator) {
	s := mustOpen(t, at())
	check(t, write(t, s, Change{Trials: []Trial{{Number: 1}, {Number: 2}}, Leases: []Lease{{Owner: "a"}, {Owner: "b"}}}))
	check(t, write(t, s, Change{}))
	check(t, write(t, s, Change{Trials: []Trial{{Number: 3}}, Released: []string{"a"}}))
	check(t, write(t, s, Change{Trials: []Trial{{Number: 1, Place: 7}}}))
	got := read(t, s, 1)
	if got.Revision != 3 || len(got.Trials) != 2 || got.Trials[0].Place != 7 || got.Trials[1].Number != 3 || len(got.Leases) != 1 {
		t.Errorf("got %+v", got)
	}
	if _, err := s.Read(t.Context(), 4); err == nil {
		t.Error("a store that has gone back in time was read")
	}
}

func testAllOrNothing(t *testing.T, at locator) {
	s, refusal := mustOpen(t, at()), errors.New("no")
	if err := s.Write(t.Context(), 0, func(Snapshot) (Change, error) { return Change{Trials: []Trial{{Number: 1}}}, refusal }); !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
	unwritable := Content{Outcomes: map[string]float64{"y": math.NaN()}}
	if write(t, s, Change{Trials: append(numbered(2*maxBatch), Trial{Number: 9999, Content: unwritable})}) == nil {
		t.Error("NaN was stored")
	}
	if got := read(t, s, 0); got.Revision != 0 || got.Trials != nil {
		t.Errorf("got %+v", got)
	}
}

func testWriters(t *testing.T, at locator) {
	const writers = 8
	var group errgroup.Group
	for range writers {
		group.Go(func() error {
			return mustOpen(t, at()).Write(t.Context(), 0, func(s Snapshot) (Change, error) {
				return Change{Trials: []Trial{{Number: len(s.Trials) + 1}}}, nil
			})
		})
	}
	check(t, group.Wait())
	if got := read(t, mustOpen(t, at()), 0); len(got.Trials) != writers {
		t.Errorf("%d writers left %d trials", writers, len(got.Trials))
	}
}

func testTurn(t *testing.T, at locator) {
	first, second := mustOpen(t, at()), mustOpen(t, at())
	release, err := first.TakeTurn(t.Context())
	check(t, err)
	check(t, write(t, second, Change{Trials: []Trial{{Number: 1}}}))
	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := second.TakeTurn(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a second turn gave %v", err)
	}
	release()
	release, err = second.TakeTurn(t.Context())
	check(t, err)
	release()
}

func numbered(count int) []Trial {
	trials := make([]Trial, count)
	for i := range trials {
		trials[i].Number = i + 1
	}
	return trials
}

func testManyRecords(t *testing.T, at locator) {
	const count = 2*maxBatch + 1
	check(t, write(t, mustOpen(t, at()), Change{Trials: numbered(count)}))
	if got := read(t, mustOpen(t, at()), 0).Trials; len(got) != count || got[count-1].Number != count {
		t.Errorf("got %d trials", len(got))
	}
}

func testFloatBits(t *testing.T, at locator) {
	rng, trials := rand.New(rand.NewPCG(1000, 0)), numbered(500)
	for i := range trials {
		const lowestOfExponent = 1 << 52 // without which no value is infinite or NaN
		v := math.Float64frombits(rng.Uint64() &^ lowestOfExponent)
		trials[i].Parameters, trials[i].Outcomes = NewParameters([]Value{{Name: "x", Number: v}}), map[string]float64{"y": -v}
		if back, err := trials[i].Parameters.AppendValues(nil); err != nil || back[0].Number != v {
			t.Errorf("%v came back as %v, %v", v, back, err)
		}
	}
	check(t, write(t, mustOpen(t, at()), Change{Trials: trials}))
	if got := read(t, mustOpen(t, at()), 0).Trials; !reflect.DeepEqual(got, trials) {
		t.Error("some values have changed")
	}
}

func testMigration(t *testing.T, at locator) {
	old := mustOpen(t, at())
	check(t, write(t, old, Change{Trials: []Trial{{Number: 1}}}))
	extend := `UPDATE bolab_trials SET owner = owner || 'migrated'`

	// A migration that fails halfway leaves no trace.
	if _, err := open(t.Context(), at(), false, slices.Concat(migrations, []migration{{extend}, {`not SQL`}})); err == nil {
		t.Fatal("a broken migration passed")
	}
	if got := read(t, old, 0).Trials[0].Owner; got != "" {
		t.Fatalf("the owner is %q", got)
	}

	for range 2 {
		newer, err := open(t.Context(), at(), false, slices.Concat(migrations, []migration{{extend}}))
		check(t, err)
		if got := read(t, newer, 0).Trials[0].Owner; got != "migrated" {
			t.Errorf("the owner is %q", got)
		}
		check(t, newer.Close())
	}

	if _, err := Open(t.Context(), at(), true); !errors.Is(err, ErrForeign) {
		t.Errorf("opening a newer store gave %v", err)
	}
	if err := write(t, old, Change{Trials: []Trial{{Number: 2}}}); !errors.Is(err, ErrForeign) {
		t.Errorf("writing to a store that has become newer gave %v", err)
	}
}

func testMissing(t *testing.T, at locator) {
	for range 2 {
		if _, err := Open(t.Context(), at(), false); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v", err)
		}
	}
}
