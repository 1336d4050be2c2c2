package store

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// opener opens one and the same store, each time as another process would.
type opener func() Store

// testStore runs the tests that every kind of store must pass, each on an empty one.
func testStore(t *testing.T, empty func(*testing.T) opener) {
	for name, test := range map[string]func(*testing.T, opener){
		"round trip": testRoundTrip, "changes since": testChangesSince, "all or nothing": testAllOrNothing,
		"writers": testWriters, "turn": testTurn,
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

func testRoundTrip(t *testing.T, open opener) {
	moment := time.UnixMicro(1_800_000_000_123_456)
	content := Content{
		State:      Complete,
		Parameters: map[string]any{"a'; --": "1.10", "<b>": "\x00é", "x": math.Nextafter(0.3, 1), "tiny": 5e-324},
		Outcomes:   map[string]float64{"huge": math.MaxFloat64, "zero": math.Copysign(0, -1)},
		Note:       "two\nlines",
	}
	want := Snapshot{
		Revision: 1,
		Header:   Header{Seed: new(uint64(math.MaxUint64)), Goals: map[string]string{"y": "maximize"}, Method: "m", MethodState: []byte{0, 255}},
		Trials:   []Trial{{Number: 1, Content: content, Origin: Queued, Place: 2, Rerun: 3, Continues: 4, Owner: "o", Started: moment}},
		Versions: []Version{{Trial: 1, Content: content, Until: moment}},
		Leases:   []Lease{{Owner: "o", Process: "p", Renewed: moment, Expires: moment.Add(time.Second)}},
	}
	check(t, write(t, open(), Change{Header: &want.Header, Trials: want.Trials, Versions: want.Versions, Leases: want.Leases}))
	got := read(t, open(), 0)
	if want.Now = got.Now; !reflect.DeepEqual(got, want) || !math.Signbit(got.Trials[0].Outcomes["zero"]) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func testChangesSince(t *testing.T, open opener) {
	s := open()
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

func testAllOrNothing(t *testing.T, open opener) {
	s, refusal := open(), errors.New("no")
	if err := s.Write(t.Context(), 0, func(Snapshot) (Change, error) { return Change{Trials: []Trial{{Number: 1}}}, refusal }); !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
	unwritable := Content{Outcomes: map[string]float64{"y": math.NaN()}}
	if write(t, s, Change{Trials: []Trial{{Number: 1}, {Number: 2, Content: unwritable}}}) == nil {
		t.Error("NaN was stored")
	}
	if got := read(t, s, 0); got.Revision != 0 || got.Trials != nil {
		t.Errorf("got %+v", got)
	}
}

func testWriters(t *testing.T, open opener) {
	const writers = 8
	var group errgroup.Group
	for range writers {
		group.Go(func() error {
			return open().Write(t.Context(), 0, func(s Snapshot) (Change, error) {
				return Change{Trials: []Trial{{Number: len(s.Trials) + 1}}}, nil
			})
		})
	}
	check(t, group.Wait())
	if got := read(t, open(), 0); len(got.Trials) != writers {
		t.Errorf("%d writers left %d trials", writers, len(got.Trials))
	}
}

func testTurn(t *testing.T, open opener) {
	first, second := open(), open()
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
