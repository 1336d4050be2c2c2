package study

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/internal/pgtest"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// home is the folder of a study's file, and the URL of its database if it has one.
type home struct{ dir, url string }

// try opens the study as one more process would, and returns what it said meanwhile.
func (h home) try(tb testing.TB, text string) (s *Study, said string, err error) {
	where := must(store.Locate(h.url, ""))
	where.Notify = func(line string) { said += line }
	if s, err = Open(tb.Context(), must(spec.Load(writeFile(h.dir, "s.yaml", text))), where); err == nil {
		tb.Cleanup(func() { s.Close() })
	}
	return s, said, err
}

func (h home) open(tb testing.TB, text string) *Study {
	s, _, err := h.try(tb, text)
	return must(s, err)
}

// testStudies runs the tests that a study must pass in every kind of store.
func testStudies(t *testing.T, newURL func(*testing.T) string) {
	for name, test := range map[string]func(*testing.T, func() home){
		"others write": testOthersWriteWhileTheMethodThinks, "method state": testMethodStateLastsUntilTheSpaceChanges,
		"ledger": testLedgerEqualsAFreshOne, "copy": testCopy,
		"recorder": testRecorderDoesAsAStudyDoes, "stale totals": testRecorderDistrustsTotals,
		"wait": testWaitForTheTurnIsExplained, "replaced command": testRunStopsOnceItsCommandIsReplaced,
	} {
		t.Run(name, func(t *testing.T) { test(t, func() home { return home{t.TempDir(), newURL(t)} }) })
	}
}

func TestInSQLite(t *testing.T) { testStudies(t, func(*testing.T) string { return "" }) }

func TestInPostgreSQL(t *testing.T) {
	server := pgtest.Start(t)
	testStudies(t, func(t *testing.T) string { return server.NewDatabase(t) })
	for name, test := range map[string]func(*testing.T, *pgtest.Server, home){
		"lost turn": testLostTurn, "lost commits": testLostCommits, "namesakes": testNamesakes, "namesakes at once": testNamesakesAtOnce,
	} {
		t.Run(name, func(t *testing.T) { test(t, server, home{t.TempDir(), server.NewDatabase(t)}) })
	}
}

// atRandom is what "optimizer: random" resolves to.
var atRandom = loop.Method{Design: design.Random}

func describeStore(t *testing.T, s *Study) string {
	whole := must(s.store.Read(t.Context(), 0))
	return fmt.Sprint(whole.Trials, whole.Versions, *whole.Header.Seed, whole.Header.Goals, whole.Header.Method, string(whole.Header.MethodState))
}

// testCopy copies from a file to the store, and from there to another file.
func testCopy(t *testing.T, newHome func() home) {
	original := open(t, t.TempDir(), line)
	adviser := inProcess(original, atRandom)
	for choice := range 60 {
		operate(t, original, adviser, choice*choice+choice/2)
	}
	from := original
	for _, h := range []home{newHome(), {dir: t.TempDir()}} {
		if h.url != "" {
			h.url += "&study=s" // as its file is in another folder than the original's
		}
		to := h.open(t, line).Location
		must(from.Copy(t.Context(), to))
		want := describeStore(t, from)
		must(from.Add(t.Context(), report(from, "x=0.125")))
		if _, err := from.Copy(t.Context(), to); !errors.As(err, new(InputError)) {
			t.Errorf("a second copy gave %v", err)
		}
		copied := h.open(t, line)
		if got := describeStore(t, copied); got != want || len(copied.ledger.versions) == 0 {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		from = copied
	}
}

// testLostTurn has another process spend the budget while the first, unaware that it has lost its turn, is still thinking.
func testLostTurn(t *testing.T, server *pgtest.Server, h home) {
	asker, other := h.open(t, line+"budget: 1"), h.open(t, line+"budget: 1")
	adviser := inProcess(asker, loop.Method{Optimizer: optimizerFunc(func(core.History) core.Proposal {
		server.Query(t, h.url, `SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'`)
		must(other.Ask(t.Context(), inProcess(other, atRandom), Request{Count: 1}))
		return core.Proposal{Point: []float64{0.5}}
	})})
	if batch := must(asker.Ask(t.Context(), adviser, Request{Count: 1})); len(batch.Trials) > 0 || len(asker.Trials()) != 1 {
		t.Errorf("got %+v, and the study has %v", batch, asker.Trials())
	}
}

// testLostCommits breaks the connection at each kind of write, just before its commit and just after.
func testLostCommits(t *testing.T, server *pgtest.Server, h home) {
	proxy := server.NewProxy(t, h.url)
	s, calm := home{h.dir, proxy.URL}.open(t, line), open(t, t.TempDir(), line)
	ctx := t.Context()
	summary := func(s *Study) (text string) {
		for _, trial := range append(s.Trials(), s.History(1)...) {
			text += fmt.Sprintln(trial.Number, trial.Place, trial.Content)
		}
		return text
	}
	// Only a request to commit has JSON with these keys, as nobody else writes.
	for i, text := range []string{`{"x":`, "UPDATE 1\x00"} {
		sheet := writeFile(h.dir, "rows.csv", fmt.Sprintf("x,y\n0.5,%d\n0.5,%[1]d\n", i))
		for _, write := range []func(*Study) any{
			func(s *Study) any { return len(must(s.Ask(ctx, inProcess(s, atRandom), Request{Count: 2})).Trials) },
			func(s *Study) any { return must(s.Add(ctx, report(s, "x=0.25", "y=7"))).Place },
			func(s *Study) any { return must(s.Import(ctx, sheet, ImportOptions{})) },
			func(s *Study) any {
				_, changed, err := s.Tell(ctx, 1, report(s, fmt.Sprint(i)), true)
				return must(changed, err)
			},
		} {
			struck := proxy.At(text, pgtest.Cut)
			if got, want := fmt.Sprint(write(s)), fmt.Sprint(write(calm)); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			<-struck
		}
	}
	for _, s := range []*Study{s, h.open(t, line)} {
		if summary(s) != summary(calm) {
			t.Errorf("got\n%swant\n%s", summary(s), summary(calm))
		}
	}
}

func testNamesakes(t *testing.T, _ *pgtest.Server, h home) {
	edited, elsewhere := strings.Replace(line, "high: 1", "high: 2", 1), func() home { return home{t.TempDir(), h.url} }
	named := home{t.TempDir(), h.url + "&study=s"}
	for i, c := range []struct {
		home       home
		text, want string
	}{
		{h, line, ""},
		{elsewhere(), edited, "already has a study"},
		{elsewhere(), strings.ReplaceAll("# a copy"+line, "\n", "\r\n"), "is a copy of that one"},
		{h, edited + "command: [other]", ""},
		{named, line + "budget: 9", ""},
		{home{named.dir, h.url}, line + "budget: 10", ""},
	} {
		s, said, err := c.home.try(t, c.text)
		if err == nil {
			_, err = s.Add(t.Context(), report(s, "x=0.5"))
		}
		if err != nil {
			said = err.Error()
		}
		if !strings.Contains(said, c.want) || c.want == "" && said != "" || strings.Contains(said, pgtest.Secret) {
			t.Errorf("case %d: got %q, want %q", i, said, c.want)
		}
	}
	if apart := (home{h.dir, h.url + "&study=t"}).open(t, line); len(apart.Trials()) > 0 || len(h.open(t, line).Trials()) != 4 {
		t.Errorf("the studies have %v and %v", apart.Trials(), h.open(t, line).Trials())
	}
}

func testNamesakesAtOnce(t *testing.T, _ *pgtest.Server, h home) {
	first, second := h.open(t, line), home{t.TempDir(), h.url}.open(t, line+"budget: 9")
	must(first.Add(t.Context(), report(first, "x=0.5")))
	for range 2 {
		if _, err := second.Add(t.Context(), report(second, "x=0.5")); !errors.As(err, new(InputError)) {
			t.Errorf("got %v", err)
		}
	}
}

// TestIdentityOnAnotherHost has the same path lead to a file that is edited, or to an unrelated one as in a container.
func TestIdentityOnAnotherHost(t *testing.T) {
	dir, shared := t.TempDir(), must(store.Locate("postgres://nowhere.invalid", ""))
	header := open(t, dir, line+"command: [a]").identity.sign(store.Header{})
	for text, belongs := range map[string]bool{line + "command: [a]\nbudget: 9": true, line + "command: [b]": false} {
		id := open(t, dir, text).identity
		id.place = "another host"
		if err := id.check(header, shared); (err == nil) != belongs {
			t.Errorf("got %v for %s", err, text)
		}
	}
}

// TestFirstReleaseMarksStillHold guards against a change that would make stored studies refuse their own files.
func TestFirstReleaseMarksStillHold(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the file's path is one of Unix")
	}
	id := newIdentity(must(spec.Parse("/srv/lab/lab.yaml", must(os.ReadFile("testdata/schema1/lab.yaml")))))
	if id.purpose != "2571c49b048a10b4" || id.content != "7fe623d119188773" {
		t.Errorf("got %+v", id)
	}
}

func TestManyHostsKeepTheirFileKnown(t *testing.T) {
	id, header := identity{purpose: "purpose", content: "content"}, store.Header{}
	for i := range 2 * maxMarks {
		id.place = fmt.Sprint("host ", i)
		header = id.sign(header)
	}
	if len(header.Files) != maxMarks || !slices.Contains(header.Files, id.content) {
		t.Errorf("got %v", header.Files)
	}
}

func TestSignsOfLifeAreOnTheStoresClock(t *testing.T) {
	for _, skew := range []time.Duration{-time.Hour, time.Hour} {
		for age, unconfirmed := range map[time.Duration]int{time.Second: 0, 90 * time.Second: 1} {
			s, now := open(t, t.TempDir(), line), time.Now().Add(skew)
			must(0, s.ledger.absorb(store.Snapshot{
				Now:    now,
				Trials: []store.Trial{{Number: 1, Place: 1, Owner: "far", Started: now, Content: store.Content{State: store.Pending, Parameters: `{"x":0.5}`}}},
				Leases: []store.Lease{{Owner: "far", Renewed: now.Add(-age), Expires: now.Add(2*time.Minute - age)}},
			}))
			if got := s.Unconfirmed(time.Now().Add(-time.Minute)); len(got) != unconfirmed || s.Trials()[0].State != store.Pending {
				t.Errorf("with a skew of %v and a lease %v old: %v of %v", skew, age, got, s.Trials())
			}
		}
	}
}

func testWaitForTheTurnIsExplained(t *testing.T, newHome func() home) {
	h := newHome()
	holder, asker := h.open(t, line), h.open(t, line)
	must(holder.Add(t.Context(), report(holder, "x=0.5")))
	release, said := must(holder.store.TakeTurn(t.Context())), make(chan string, 2)
	asker.Location.Notify = func(line string) {
		said <- line
		release()
	}
	must(asker.Ask(t.Context(), inProcess(asker, atRandom), Request{Count: 1}))
	if len(said) != 1 || !strings.Contains(<-said, "waiting for another run or ask") {
		t.Error("the wait was not explained once")
	}
}

func testRunStopsOnceItsCommandIsReplaced(t *testing.T, newHome func() home) {
	h := newHome()
	start := func(command string, old OldResults) func() error {
		s, owner := h.open(t, line+"command: "+command), NewOwner(time.Hour)
		must(0, s.UseCommand(t.Context(), owner, old))
		return func() error {
			_, err := s.Ask(t.Context(), inProcess(s, atRandom), Request{Count: 1, Owner: owner})
			return err
		}
	}
	first := start("[a]", "")
	must(0, first())
	must(0, start("[b]", Retract)())
	if err := first(); err == nil || !strings.Contains(err.Error(), "a different command") {
		t.Errorf("got %v", err)
	}
}
