package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bolab-project/bolab/internal/pgtest"
)

// lab is a new database on a server.
type lab struct {
	*testing.T
	server *pgtest.Server
	url    string
}

// at locates the study s, as a new process would.
func (l lab) at(url string) Location {
	where, err := Locate(url, "")
	check(l.T, err)
	where.Study = "s"
	return where
}

func (l lab) open(url string) Store { return mustOpen(l.T, l.at(url)) }

func (l lab) count(query string) (count int) {
	l.server.Query(l, l.url, query, &count)
	return count
}

func TestPostgreSQL(t *testing.T) {
	// Defaults that the store must not inherit.
	server := pgtest.Start(t, "synchronous_commit=off", "default_transaction_isolation=serializable")
	testStore(t, func(t *testing.T) locator {
		l := lab{t, server, server.NewDatabase(t)}
		return func() Location { return l.at(l.url) }
	})
	for name, test := range map[string]func(lab){
		"neighbours": testNeighbours, "latin-1": testLatin1, "clock": testClock, "connections": testConnections,
		"passwords": testPasswords, "refusals": testRefusals, "deleted": testDeleted, "dropped": testDropped,
		"broken commits": testBrokenCommits, "in doubt": testInDoubt, "vanished host": testVanishedHost, "slow holder": testSlowHolder,
		"restart": testRestart, "outage": testOutage,
	} {
		t.Run(name, func(t *testing.T) {
			defer server.Resume()
			test(lab{t, server, server.NewDatabase(t)})
		})
	}
}

func testNeighbours(l lab) {
	l.server.Query(l, l.url, `CREATE TABLE studies (); CREATE TABLE trials ()`)
	first, where := l.open(l.url), l.at(l.url)
	where.Study = "t'; --"
	if _, err := Open(l.Context(), where, false); !errors.Is(err, fs.ErrNotExist) {
		l.Errorf("a missing study gave %v", err)
	}
	second := mustOpen(l.T, where)
	check(l.T, write(l.T, first, Change{Header: &Header{Method: "m"}, Trials: numbered(2), Versions: []Version{{Trial: 1}}, Leases: []Lease{{Owner: "o"}}}))
	check(l.T, write(l.T, second, Change{Trials: []Trial{{Number: 1, Place: 5}}, Released: []string{"o"}}))
	if got := read(l.T, first, 0); got.Revision != 1 || len(got.Trials) != 2 || got.Trials[0].Place != 0 || len(got.Leases) != 1 {
		l.Errorf("the first has %+v", got)
	}
	if got := read(l.T, second, 0); got.Header.Method != "" || len(got.Trials) != 1 || len(got.Versions)+len(got.Leases) > 0 {
		l.Errorf("the second has %+v", got)
	}
	for _, s := range []Store{first, second} {
		release, err := s.TakeTurn(l.Context())
		check(l.T, err)
		defer release()
	}
}

func testLatin1(l lab) {
	url := l.server.NewDatabase(l, "TEMPLATE template0 ENCODING 'LATIN1'")
	testRoundTrip(l.T, func() Location { return l.at(url) })
}

func testClock(l lab) {
	l.server.Query(l, l.url, `CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz RETURN pg_catalog.clock_timestamp() + interval '24 hours'`)
	if ahead := time.Until(read(l.T, l.open(l.url+"&search_path=public,pg_catalog"), 0).Now); ahead.Round(time.Hour) != 24*time.Hour {
		l.Errorf("the store's clock is ahead by %v", ahead)
	}
}

func testConnections(l lab) {
	where := l.at(l.url)
	work := func(name string) error {
		study := where
		study.Study = name
		s := mustOpen(l.T, study)
		release, err := s.TakeTurn(l.Context())
		if err != nil {
			return err
		}
		defer release()
		return write(l.T, s, Change{Trials: numbered(1)})
	}
	check(l.T, work("alone"))
	if opened := where.database.pool.Stat().NewConnsCount(); opened != 1 {
		l.Errorf("one study opened %d connections", opened)
	}
	var group errgroup.Group
	for i := range 150 {
		group.Go(func() error { return work(fmt.Sprint(i)) })
	}
	check(l.T, group.Wait())
	if open := l.count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'bolab'`); open > maxConnections {
		l.Errorf("150 studies hold %d connections", open)
	}
}

func testPasswords(l lab) {
	bare := WithoutPassword(l.url)
	opens := func(given, standing string) error {
		where, err := Locate(given, standing)
		check(l.T, err)
		where.Study = "s"
		s, err := Open(l.Context(), where, true)
		if err == nil {
			err = s.Close()
		}
		return err
	}
	home := l.TempDir()
	l.Setenv("HOME", home)
	l.Setenv("PGPASSFILE", "")
	l.Setenv("PGPASSWORD", "")
	if err := opens(bare, ""); err == nil || !strings.Contains(err.Error(), "~/.pgpass") {
		l.Errorf("no password gave %v", err)
	}
	check(l.T, opens("", l.url))
	check(l.T, opens(bare+"&study=s", l.url))
	check(l.T, os.WriteFile(filepath.Join(home, ".pgpass"), []byte("*:*:*:*:"+strings.ReplaceAll(pgtest.Password, ":", `\:`)), 0o600))
	check(l.T, opens(bare, ""))
	l.Setenv("HOME", l.TempDir())
	l.Setenv("PGPASSWORD", pgtest.Password)
	check(l.T, opens(bare, ""))
}

func testRefusals(l lab) {
	l.server.Query(l, l.url, `CREATE USER guest PASSWORD '`+pgtest.Secret+`'`)
	for url, want := range map[string]string{
		l.url + "&password=not-" + pgtest.Secret:        "password authentication failed",
		l.url + "&dbname=other":                         "the database must exist",
		l.url + "&user=guest&password=" + pgtest.Secret: "the right to create tables",
		l.url + "&reconnect=0s&port=1":                  "no such file",
	} {
		_, err := Open(l.Context(), l.at(url), true)
		if text := fmt.Sprintf("%v %+[1]v", err); !strings.Contains(text, want) || strings.Contains(text, pgtest.Secret) || errors.Is(err, fs.ErrNotExist) {
			l.Errorf("got %v, want %q", err, want)
		}
	}
}

func testDeleted(l lab) {
	s := l.open(l.url)
	check(l.T, write(l.T, s, Change{Trials: numbered(1), Versions: []Version{{Trial: 1}}, Leases: []Lease{{Owner: "o"}}}))
	l.server.Query(l, l.url, `DELETE FROM bolab_studies WHERE name = 's'`)
	if got := read(l.T, l.open(l.url), 0); got.Revision != 0 || l.count(`SELECT count(*) FROM bolab_trials`) > 0 {
		l.Errorf("a new study of that name has %+v", got)
	}
	if err := write(l.T, s, Change{Trials: numbered(1)}); err == nil || !strings.Contains(err.Error(), "deleted while in use") {
		l.Errorf("writing to the old one gave %v", err)
	}
}

func testDropped(l lab) {
	for sql, want := range map[string]string{
		`TRUNCATE bolab_trials`: "emptied", `TRUNCATE bolab_studies CASCADE`: "deleted", `DROP SCHEMA public CASCADE`: "dropped",
	} {
		url := l.server.NewDatabase(l)
		s := l.open(url)
		check(l.T, write(l.T, s, Change{Header: &Header{Totals: Totals{Trials: 1}}, Trials: numbered(1)}))
		l.server.Query(l, url, sql)
		if _, err := s.Read(l.Context(), 1); !errors.Is(err, ErrGone) || !strings.Contains(err.Error(), want) {
			l.Errorf("%s gave %v", sql, err)
		}
	}
}
