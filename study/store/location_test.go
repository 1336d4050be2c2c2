package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// None of these tests connects to anything.

func TestLocate(t *testing.T) {
	t.Setenv("PGPASSWORD", "ambient")
	const standing = "postgres://me:standing@db/lab?sslmode=disable"
	for given, want := range map[string]struct{ shown, password string }{
		"": {"postgres://me@db/lab?sslmode=disable", "standing"},
		"postgresql://me@db/lab?sslmode=disable&study=a":      {"postgresql://me@db/lab?sslmode=disable&study=a", "standing"},
		"postgres://me:own@db/lab?sslmode=disable":            {"postgres://me@db/lab?sslmode=disable", "own"},
		"postgres://me@db/lab?host=other":                     {"postgres://me@db/lab?host=other", "ambient"},
		"postgres://me@other/lab?sslmode=disable":             {"postgres://me@other/lab?sslmode=disable", "ambient"},
		" POSTGRES://me:a%40b+c#d:e@db:5433/lab\r\n":          {"postgres://me@db:5433/lab", "a@b+c#d:e"},
		"postgres://db?password=a%26b&sslpassword=c":          {"postgres://db", "a&b"},
		"postgres://me:a b@[::1]:1,db-2.lan:2/?study=é%20%26": {"postgres://me@[::1]:1,db-2.lan:2/?study=%C3%A9%20%26", "a b"},
		"postgres://%2Frun%2Fpg/lab?reconnect=1h":             {"postgres://%2Frun%2Fpg/lab", "ambient"},
		"postgres://": {"postgres://", "ambient"},
	} {
		l, err := Locate(given, standing)
		if err != nil {
			t.Errorf("%q: %v", given, err)
			continue
		}
		if got := l.database.config.ConnConfig.Password; l.String() != want.shown || got != want.password {
			t.Errorf("%q is %s with the password %q, want %v", given, l, got, want)
		}
		if slices.Contains(l.Secrets(), "PGPASSWORD") != (want.password == "ambient") {
			t.Errorf("%q takes secrets from %v", given, l.Secrets())
		}
		if l.Chosen != strings.Contains(given, "study=") || (l.database.url.patience == time.Hour) != strings.Contains(given, "reconnect=") {
			t.Errorf("%q is %#v", given, l)
		}
	}
	for _, path := range []string{"s.db", `C:\me@work\s.db`, "postgres/s.db", "postgres.db", "a dir/100% #1?.db", "runs/10:30/me@work.db", "./host=a.db"} {
		if l, err := Locate(path, standing); err != nil || l.IsShared() || l.String() != path {
			t.Errorf("%q is %v, %v", path, l, err)
		}
	}
	if l, err := Locate("", "s.db"); err == nil {
		t.Errorf("every study would go to %v", l)
	}
}

// mistyped holds ways to get a URL wrong, in which each part of the password says zzz.
var mistyped = []string{
	"postgres://me:zzz@zzz@db/lab", "postgres://me:zzz/zzz@db/lab", "postgres://me:1/zzz@db/lab", "postgres://me:zzz?zzz@db/lab",
	"postgres://me:zzz%zzz@db/lab", "postgres://me:zzz%00@db/lab", "postgres://me:zzz/lab", "postgres://me:1zzz/lab", "postgres://me:zzz:db:5432/lab",
	"postgres:///me:zzz@db/lab", "postgres://db:5432?password=zzz@zzz", "postgres://db/lab?password=zzz&zzz", "postgres://db/lab?password=zzz&zzz=zzz",
	"postgres://db/lab?Password=zzz", "postgres://db/lab?pwd=zzz", "postgres://db/lab?pass%77ord=zzz", "postgres://db/lab?password=%zzz",
	"postgres://db/lab&password=zzz", "postgres://db/lab password=zzz", "postgres://db;password=zzz", "postgres://db;password=zzz@zzz",
	"postgres://db/lab?user=me?password=zzz", "postgres://db/lab?study=a;password=zzz",
	"postgres://me:zzz@db:99999/lab", "postgres://me:zzz@[::1/lab", "postgres://me:zzz@db/lab?sslmode=maybe", "postgres://me:zzz@db/%lab",
	"postgres://db/lab?sslpassword=zzz&sslrootcert=/missing&sslmode=verify-full",
	"postgres:/me:zzz@db/lab", "postgres//me:zzz@db/lab", "postgress://me:zzz@db/lab", "postgresql+psycopg2://me:zzz@db/lab",
	"jdbc:postgresql://db/lab?password=zzz", "'postgres://me:zzz@db/lab'", "me:zzz@db/lab", "host=db password=zzz",
}

func TestMistypedURLsAreRefusedWithoutTheirPasswords(t *testing.T) {
	for _, text := range mistyped {
		for _, pair := range [][2]string{{text, ""}, {"", text}} {
			if l, err := Locate(pair[0], pair[1]); err == nil || strings.Contains(fmt.Sprintf("%v %#[1]v %s", err, WithoutPassword(text)), "zzz") {
				t.Errorf("%q gave %v, %v and %q", text, l, err, WithoutPassword(text))
			}
		}
	}
}

// FuzzParseURL checks that pgx finds the same password as we do, and none in what we print.
func FuzzParseURL(f *testing.F) {
	for _, text := range append(mistyped, "postgres://me:a%40b@db:1,[::1]:2/lab?sslmode=disable&password=c") {
		f.Add(text)
	}
	f.Setenv("PGPASSWORD", "")
	f.Setenv("PGPASSFILE", f.TempDir())
	f.Fuzz(func(t *testing.T, text string) {
		u, err := parseURL(text)
		if err != nil {
			return
		}
		for url, want := range map[string]string{u.public("s"): "", u.with(u.secrets): u.secrets["password"]} {
			if config, err := pgconn.ParseConfig(url); err == nil && config.Password != want {
				t.Errorf("%q has the password %q, want %q", url, config.Password, want)
			}
		}
	})
}
