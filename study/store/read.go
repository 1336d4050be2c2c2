package store

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// readSnapshot reads everything but the time, from a schema of the given version.
func readSnapshot(tx *sql.Tx, version int, since int64) (s Snapshot, err error) {
	// Another release may have migrated the store since it was opened.
	var found int
	if err := tx.QueryRow(`SELECT version FROM bolab_schema`).Scan(&found); err != nil {
		return s, err
	}
	if err := checkVersion(found, version); err != nil {
		return s, err
	}
	if err := tx.QueryRow(`SELECT revision, header FROM study`).Scan(&s.Revision, asJSON{&s.Header}); err != nil {
		return s, err
	}
	if s.Revision < since {
		return s, errors.New("it has been replaced by an older copy while in use")
	}
	s.Leases, err = collect(tx, func(l *Lease) []any {
		return []any{&l.Owner, &l.Process, asTime{&l.Renewed}, asTime{&l.Expires}}
	}, `SELECT owner, process, renewed, expires FROM leases`)
	if err != nil || s.Revision == since {
		return s, err
	}
	s.Trials, err = collect(tx, func(t *Trial) []any {
		return append(t.targets(), &t.Number, (*string)(&t.Origin), &t.Place, &t.Rerun, &t.Continues, &t.Owner, asTime{&t.Started}, asTime{&t.Ended})
	}, `SELECT state, parameters, outcomes, note, number, origin, place, rerun, continues, owner, started, ended FROM trials WHERE revision > $1`, since)
	if err != nil {
		return s, err
	}
	// With ORDER BY the database would walk the whole table, and not the index of revisions.
	slices.SortFunc(s.Trials, func(a, b Trial) int { return cmp.Compare(a.Number, b.Number) })
	s.Versions, err = collect(tx, func(v *Version) []any {
		return append(v.targets(), &v.Trial, asTime{&v.Until})
	}, `SELECT state, parameters, outcomes, note, trial, replaced FROM versions WHERE revision > $1 ORDER BY revision, trial`, since)
	return s, err
}

// collect returns a record for each row of a query, scanned into its targets.
func collect[T any](tx *sql.Tx, targetsOf func(*T) []any, query string, arguments ...any) ([]T, error) {
	rows, err := tx.Query(query, arguments...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var records []T
	var record, zero T
	for targets := targetsOf(&record); rows.Next(); record = zero {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, rows.Err()
}

func (c *Content) targets() []any {
	return []any{(*string)(&c.State), asJSON{&c.Parameters}, asJSON{&c.Outcomes}, &c.Note}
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
