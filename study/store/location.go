package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Variable names the environment variable that gives the database for studies with no store of their own.
const Variable = "BOLAB_STORE"

// Location says where a study is stored. It prints without a password. Stores
// opened from copies of one location share their connections.
type Location struct {
	// Path is that of an SQLite file, and is empty for a database.
	Path string
	// Volatile spares the writes to a file from waiting for the disk, so that a power cut can damage it.
	Volatile bool
	// Study is the study's name in a database.
	Study string
	// Chosen reports that the user gave that name for the study at hand.
	Chosen bool
	// Notify, if not nil, is given a line for the user, such as that the database is being waited for.
	Notify func(string)
	// Lease, if not 0, shortens the time for which this process can be silent before it loses its turn at a file.
	Lease time.Duration
	// Interrupt, once it is closed, ends all waiting for a database to come back, and any long wait for a file's lock.
	Interrupt <-chan struct{}

	database *database
}

// Locate returns the store at given, which is a path or a URL, or if that is empty the one at
// standing, the value of [Variable]. If the two are the same URL but for the study's name,
// the password can come from either. Without both, it returns the zero Location.
func Locate(given, standing string) (Location, error) {
	if given != "" && !isURL(given) {
		if resemblesURL(given) {
			return Location{}, errors.New("a store is a path or a URL that starts with postgres://, and this seems to be neither; start a path with ./ to say that it is one")
		}
		return Location{Path: given}, nil
	}
	fallback, err := parseURL(standing)
	if given == "" {
		if strings.TrimSpace(standing) == "" {
			return Location{}, nil
		}
		if err != nil {
			return Location{}, fmt.Errorf("%s: %w", Variable, err)
		}
		return fallback.locate()
	}
	u, err := parseURL(given)
	if err != nil {
		return Location{}, err
	}
	u.borrow(fallback)
	l, err := u.locate()
	l.Chosen = l.Study != ""
	return l, err
}

// resemblesURL reports whether text is more likely an attempt to name a database, perhaps with its password, than a path.
func resemblesURL(text string) bool {
	return !strings.HasPrefix(text, "./") &&
		regexp.MustCompile(`(?i)://|^\W*(postgres\w*[:+]|postgres(ql)?//|(host|dbname|user|service)\s*=)|password\s*=|^[^/\\:]{2,}:.*@`).MatchString(text)
}

func (u databaseURL) locate() (Location, error) {
	db, err := newDatabase(u)
	return Location{Study: u.study, database: db}, err
}

// IsShared reports whether l is in a database that holds many studies.
func (l Location) IsShared() bool { return l.database != nil }

// String returns the path, or the URL with the study's name and no password.
func (l Location) String() string {
	if !l.IsShared() {
		return l.Path
	}
	return l.database.url.public(l.Study)
}

// Secrets lists the environment variables from which l would take a password.
func (l Location) Secrets() (variables []string) {
	for option, variable := range secretOptions() {
		if l.IsShared() && l.database.url.secrets[option] == "" {
			variables = append(variables, variable)
		}
	}
	return variables
}

// Check returns an error if the study's name is unfit for a database or a folder.
func (l Location) Check() error {
	const longest = 200
	unfit := func(r rune) bool { return unicode.IsControl(r) || r == '/' || r == '\\' }
	if l.IsShared() && (l.Study == "" || len(l.Study) > longest || !utf8.ValidString(l.Study) || strings.ContainsFunc(l.Study, unfit)) {
		return fmt.Errorf("%q cannot name a study, which takes 1 to %d bytes of text without slashes; give another with ?study=NAME in the URL", l.Study, longest)
	}
	return nil
}

// Say passes a line to Notify.
func (l Location) Say(format string, arguments ...any) {
	if l.Notify != nil {
		l.Notify(fmt.Sprintf(format, arguments...))
	}
}

// Open opens a store, and brings an older schema up to date. If there is none
// it makes one, or without create returns an error that wraps [io/fs.ErrNotExist].
func Open(ctx context.Context, l Location, create bool) (Store, error) {
	return open(ctx, l, create, migrations)
}

func open(ctx context.Context, l Location, create bool, steps []migration) (s Store, err error) {
	if l.IsShared() {
		s, err = openPostgres(ctx, l, create, steps)
	} else {
		s, err = openFile(l, create, steps)
	}
	if err != nil {
		return nil, fmt.Errorf("store %s: %w", l, err)
	}
	return s, nil
}
