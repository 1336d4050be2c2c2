package study

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
)

// player makes requests of a study, and notes the answers.
type player struct {
	*Study
	// other is the same study in another process.
	other   *Study
	adviser *Adviser
	pending []int
}

// outline leaves out the times.
func outline(trials ...Trial) (text string) {
	for _, t := range trials {
		text += fmt.Sprintln(t.Number, t.Place, t.State, t.Setting, t.Outcomes)
	}
	return text
}

// play makes a request, which is mostly an ask or a tell, and returns all that can be seen without a hold.
func (p *player) play(t *testing.T, turn int, rng *rand.Rand) string {
	ctx, who := t.Context(), []*Study{p.Study, p.Study, p.other}[rng.IntN(3)]
	result := report(p.Study, fmt.Sprint("y=", rng.IntN(50)), fmt.Sprint("z=", rng.IntN(50)), fmt.Sprint("cost=", 1+rng.IntN(3)))
	var batch Batch
	var trial Trial
	var err error
	switch choice, earlier := rng.IntN(100), 1+rng.IntN(p.Len()+1); {
	case choice == 0:
		batch, err = p.Ask(ctx, p.adviser, Request{Count: 2, Key: int64(1 + rng.IntN(turn+1))})
	case choice == 1:
		trial, _, err = who.Tell(ctx, earlier, result, turn%2 == 0)
	case choice == 2:
		err = who.Retract(ctx, []int{earlier}, "")
	case choice < 7:
		result.Setting, result.Key = []float64{float64(rng.IntN(9)), 0}, -int64(1+rng.IntN(20))
		trial, err = who.Add(ctx, result)
	case choice < 35 || len(p.pending) == 0:
		batch, err = p.Ask(ctx, p.adviser, Request{Count: 2, Key: int64(1 + turn)})
	case choice < 40:
		err = who.Abandon(ctx, p.pending[len(p.pending)-1], "")
	default:
		i := rng.IntN(len(p.pending))
		trial, _, err = who.Tell(ctx, p.pending[i], result, false)
		p.pending = append(p.pending[:i], p.pending[i+1:]...)
	}
	for _, asked := range batch.Trials {
		p.pending = append(p.pending, asked.Number)
	}
	tally := p.Tally()
	return fmt.Sprintln(outline(batch.Trials...), batch.Stop, outline(trial), err != nil, p.Len(), tally.Spent, tally.Complete, tally.Cost, outline(tally.Best...))
}

func testSheddingChangesNoAnswer(t *testing.T, newHome func() home) {
	// The space is small enough for a design to hit settings that have been tried, and to use it up.
	const small = `
seed: 1
parameters: {a: {type: int, low: 0, high: 9}, b: {type: int, low: 0, high: 9}}
objectives: {y: minimize, z: maximize}
outcomes: [cost]
stop: {cost: 1e9}
`
	for seed, kind := range []design.Kind{design.Random, design.Random, design.Sobol} {
		text := small + []string{"", "noisy: true", ""}[seed]
		var players [2]player
		for i := range players {
			h := newHome()
			s, other := h.open(t, text), h.open(t, text)
			s.Location.Volatile, other.Location.Volatile = true, true
			players[i] = player{Study: s, other: other, adviser: inProcess(s, loop.Method{Design: kind})}
		}
		lean, plain, mostShed := &players[0], &players[1], 0
		for turn := range 250 {
			got := lean.play(t, turn, rand.New(rand.NewPCG(uint64(seed), uint64(turn))))
			if want := plain.play(t, turn, rand.New(rand.NewPCG(uint64(seed), uint64(turn)))); got != want {
				t.Fatalf("seed %d, turn %d:\ngot  %s\nwant %s", seed, turn, got, want)
			}
			lean.shedAt = 0
			lean.Shed(lean.adviser)
			mostShed = max(mostShed, lean.ledger.shed)
		}
		must(lean.Hold(t.Context()))
		must(lean.Refresh(t.Context()))
		must(plain.Refresh(t.Context()))
		lean.shedAt = 0
		lean.Shed(lean.adviser)
		if got, want := outline(lean.Trials()...), outline(plain.Trials()...); got != want || mostShed < 50 {
			t.Errorf("seed %d: shed at most %d, and has\n%swant\n%s", seed, mostShed, got, want)
		}
	}
}

func TestShedTrialsTakeLittleMemory(t *testing.T) {
	s := open(t, t.TempDir(), "objectives: {y: minimize}\nparameters: {a: &p {type: float, low: 0, high: 1}, b: *p, c: *p, d: *p, e: *p, f: *p}")
	s.Location.Volatile = true
	adviser := inProcess(s, atRandom)
	must(s.Ask(t.Context(), adviser, Request{Count: 1})) // which is never told
	heapAfter := func(pairs int) int {
		for range pairs {
			trial := must(s.Ask(t.Context(), adviser, Request{Count: 1, Key: int64(s.Len())})).Trials[0]
			s.Shed(adviser)
			_, _, err := s.Tell(t.Context(), trial.Number, report(s, fmt.Sprint(trial.Setting[0])), false)
			must(0, err)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // which empties pools
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const pairs, most = 1600, 50
	before := heapAfter(160)
	each := (heapAfter(pairs) - before) / pairs
	if t.Logf("%d bytes a trial", each); each > most {
		t.Errorf("the heap grows by %d bytes a trial, want at most %d", each, most)
	}
	runtime.KeepAlive(adviser)
}
