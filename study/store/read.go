package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// tables is one study's part of a database.
type tables struct {
	study int64
	// version is that of the schema which the statements suit.
	version int
}

// selection is the trials and versions that were written after a revision or, if few is set, only the trials with some numbers.
type selection struct {
	since   int64
	few     bool
	numbers []int
}

// read fetches everything but the time, within a transaction that has been begun. It
// runs any further statements after its own, and flushes the session.
func (t tables) read(s session, wanted selection, further ...statement) (snapshot Snapshot, err error) {
	var version, first int
	s.add(statement{
		sql: `SELECT version, revision, header, (SELECT count(*) FROM bolab_trials WHERE number = 1 AND study = $1)
			FROM bolab_schema, bolab_studies WHERE id = $1`,
		arguments: []any{t.study}, targets: []any{&version, &snapshot.Revision, asJSON{&snapshot.Header}, &first},
		// Another release may have migrated the store since it was opened.
		row: func() error { return checkVersion(version, t.version) },
	})
	collect(s, nil, &snapshot.Leases, func(l *Lease) []any {
		return []any{&l.Owner, &l.Process, asTime{&l.Renewed}, asTime{&l.Expires}}
	}, `SELECT owner, process, renewed, expires FROM bolab_leases WHERE study = $1`, t.study)
	t.collectTrials(s, wanted, &snapshot)
	for _, st := range further {
		s.add(st)
	}
	switch err := s.flush(); {
	case err != nil:
		return Snapshot{}, err
	case version == 0:
		return Snapshot{}, gone("deleted")
	case snapshot.Revision < wanted.since:
		return Snapshot{}, gone("replaced by an older copy")
	case wanted.since > 0 && snapshot.Header.Totals.Trials > 0 && first == 0:
		return Snapshot{}, gone("emptied")
	}
	// With ORDER BY the database would walk the whole table, and not the index of revisions.
	slices.SortFunc(snapshot.Trials, func(a, b Trial) int { return cmp.Compare(a.Number, b.Number) })
	return snapshot, nil
}

func (t tables) collectTrials(s session, wanted selection, snapshot *Snapshot) {
	const trials = `SELECT state, parameters, outcomes, note, number, origin, place, rerun, continues, owner, started, ended, add_key, ask_key
		FROM bolab_trials WHERE study = $1 AND `
	if wanted.few {
		for _, number := range wanted.numbers {
			collect(s, nil, &snapshot.Trials, (*Trial).columns, trials+`number = CAST($2 AS BIGINT)`, t.study, number)
		}
		return
	}
	unchanged := func() bool { return snapshot.Revision == wanted.since }
	collect(s, unchanged, &snapshot.Trials, (*Trial).columns, trials+`revision > $2`, t.study, wanted.since)
	collect(s, unchanged, &snapshot.Versions, func(v *Version) []any {
		return append(v.targets(), &v.Trial, asTime{&v.Until})
	}, `SELECT state, parameters, outcomes, note, trial, replaced
		FROM bolab_versions WHERE study = $1 AND revision > $2 ORDER BY revision, serial`, t.study, wanted.since)
}

func (t *Trial) columns() []any {
	return append(t.targets(), &t.Number, (*string)(&t.Origin), &t.Place, &t.Rerun, &t.Continues, &t.Owner,
		asTime{&t.Started}, asTime{&t.Ended}, &t.AddKey, &t.AskKey)
}

// collect appends a record for each row of a query, scanned into its targets.
func collect[T any](s session, isMoot func() bool, records *[]T, targetsOf func(*T) []any, query string, arguments ...any) {
	var record, zero T
	s.add(statement{sql: query, arguments: arguments, targets: targetsOf(&record), isMoot: isMoot, row: func() error {
		if len(*records) == cap(*records) {
			*records = slices.Grow(*records, len(*records)) // append would grow a long slice by a quarter at a time
		}
		*records, record = append(*records, record), zero
		return nil
	}})
}

func (c *Content) targets() []any {
	return []any{(*string)(&c.State), (*string)(&c.Parameters), asOutcomes{&c.Outcomes}, asBytes{&c.Note}}
}

// asJSON scans text into the value that it points to.
type asJSON struct{ into any }

func (j asJSON) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("found %T in place of text", column)
	}
	return json.Unmarshal([]byte(text), j.into)
}

// asBytes scans bytes into a string.
type asBytes struct{ into *string }

func (b asBytes) Scan(column any) error {
	bytes, ok := column.([]byte)
	if !ok {
		return fmt.Errorf("found %T in place of bytes", column)
	}
	*b.into = string(bytes)
	return nil
}

// asTime scans what microseconds wrote.
type asTime struct{ into *time.Time }

func (t asTime) Scan(column any) error {
	count, ok := column.(int64)
	if !ok {
		return fmt.Errorf("found %T in place of a time", column)
	}
	if count != 0 {
		*t.into = time.UnixMicro(count)
	}
	return nil
}
