package core

import (
	"slices"
	"testing"
)

func TestBookmarkGivesWhatIsNew(t *testing.T) {
	var b Bookmark
	h := History{Records: make([]Record, 3), Journal: new(Journal)}
	expect := func(wantFollows bool, want ...int) {
		t.Helper()
		if got, follows := b.Advance(h); follows != wantFollows || !slices.Equal(got, want) {
			t.Errorf("got %v, %t; want %v, %t", got, follows, want, wantFollows)
		}
	}
	h.Journal.Note(1)
	expect(false, 0, 1, 2)
	expect(true)
	h.Records = append(h.Records, Record{}, Record{})
	for _, trial := range []int{3, 2, 0, 2} {
		h.Journal.Note(trial)
	}
	expect(true, 0, 2, 3, 4)
	h.Records = h.Records[:2]
	expect(false, 0, 1)
	h.Journal = new(Journal)
	expect(false, 0, 1)
	h.Journal = nil
	expect(false, 0, 1)
	expect(false, 0, 1)
}
