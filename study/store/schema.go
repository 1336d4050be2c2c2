package store

import (
	"errors"
	"fmt"
	"io/fs"
)

// migration holds the statements that raise the schema's version by one.
type migration []string

// migrations builds the schema, whose version is the number of them applied.
// Add to the end, and never edit one that has been released. The statements
// keep to what SQLite and PostgreSQL share. Values are JSON text, whose shortest
// decimals keep every bit of a float, and times are microseconds since 1970.
// Notes are bytes, as PostgreSQL's text holds neither NUL nor invalid UTF-8.
var migrations = []migration{{
	`CREATE TABLE bolab_schema (version INTEGER NOT NULL)`,
	`INSERT INTO bolab_schema VALUES (0)`,
	`CREATE TABLE bolab_studies (id BIGINT PRIMARY KEY, name TEXT NOT NULL UNIQUE, revision BIGINT NOT NULL, header TEXT NOT NULL)`,
	`CREATE TABLE bolab_trials (
		study BIGINT NOT NULL REFERENCES bolab_studies ON DELETE CASCADE, number INTEGER NOT NULL, revision BIGINT NOT NULL,
		state TEXT NOT NULL, parameters TEXT NOT NULL, outcomes TEXT NOT NULL, note BYTEA NOT NULL,
		origin TEXT NOT NULL, place INTEGER NOT NULL, rerun INTEGER NOT NULL, continues INTEGER NOT NULL, owner TEXT NOT NULL,
		started BIGINT NOT NULL, ended BIGINT NOT NULL, add_key BIGINT NOT NULL, ask_key BIGINT NOT NULL, PRIMARY KEY (number, study))`,
	`CREATE INDEX bolab_trials_by_revision ON bolab_trials (study, revision)`,
	`CREATE TABLE bolab_versions (
		study BIGINT NOT NULL REFERENCES bolab_studies ON DELETE CASCADE, revision BIGINT NOT NULL, serial INTEGER NOT NULL,
		trial INTEGER NOT NULL, state TEXT NOT NULL, parameters TEXT NOT NULL, outcomes TEXT NOT NULL, note BYTEA NOT NULL,
		replaced BIGINT NOT NULL, PRIMARY KEY (study, revision, serial))`,
	`CREATE TABLE bolab_leases (
		study BIGINT NOT NULL REFERENCES bolab_studies ON DELETE CASCADE, owner TEXT NOT NULL,
		process TEXT NOT NULL, renewed BIGINT NOT NULL, expires BIGINT NOT NULL, PRIMARY KEY (study, owner))`,
	// A receipt holds a writer's last revision, from which it can tell what became of a commit that was not acknowledged.
	`CREATE TABLE bolab_receipts (
		study BIGINT NOT NULL REFERENCES bolab_studies ON DELETE CASCADE, writer BIGINT NOT NULL,
		revision BIGINT NOT NULL, PRIMARY KEY (study, writer))`,
}}

// ErrForeign is wrapped by the error for a file or database that this release must leave alone.
var ErrForeign = errors.New("not a store that this bolab can use")

// checkVersion returns an error if a schema is newer than the known one.
func checkVersion(found, known int) error {
	if found > known {
		return fmt.Errorf("%w: a newer release wrote it (schema %d, and this one knows %d); upgrade bolab", ErrForeign, found, known)
	}
	return nil
}

// dialect is what setting up needs to know of a kind of database.
type dialect struct {
	// census counts the tables that may not be there without bolab_schema, and those of that name.
	census string
	// lock begins a transaction, and waits until nobody else is setting up.
	lock []string
}

// prepare migrates the schema, and takes a lock only if there is a need.
func (d dialect) prepare(s session, steps []migration, create bool) error {
	version, err := d.version(s, len(steps))
	if err != nil || version == len(steps) {
		return err
	}
	if version == 0 && !create {
		return fs.ErrNotExist
	}
	for _, sql := range d.lock {
		execute(s, sql)
	}
	if version, err = d.version(s, len(steps)); err != nil {
		return err
	}
	for i, step := range steps[version:] {
		for _, sql := range step {
			if err := now(s, statement{sql: sql}); err != nil {
				return fmt.Errorf("setting up schema %d: %w", version+i+1, err)
			}
		}
	}
	execute(s, `UPDATE bolab_schema SET version = $1`, len(steps))
	return now(s, statement{sql: `COMMIT`})
}

// version returns 0 for a database without the schema.
func (d dialect) version(s session, known int) (version int, err error) {
	var all, ours int
	if err := now(s, statement{sql: d.census, targets: []any{&all, &ours}}); err != nil || all == 0 {
		return 0, err
	}
	if ours > 0 {
		if err := now(s, statement{sql: `SELECT version FROM bolab_schema`, targets: []any{&version}}); err != nil {
			return 0, err
		}
	}
	if version < 1 {
		return 0, fmt.Errorf("%w: it is another program's database; choose another with --store", ErrForeign)
	}
	return version, checkVersion(version, known)
}

// findStudy returns the id of the study with a name. If there is none, then with create it adds one as newID.
func findStudy(s session, name string, create bool, newID int64) (id int64, err error) {
	find := statement{sql: `SELECT id FROM bolab_studies WHERE name = $1`, arguments: []any{name}, targets: []any{&id}}
	if err = now(s, find); err == nil && id == 0 && create {
		execute(s, `INSERT INTO bolab_studies VALUES ($1, $2, 0, '{}') ON CONFLICT DO NOTHING`, newID, name)
		err = now(s, find)
	}
	if err == nil && id == 0 {
		err = fs.ErrNotExist
	}
	return id, err
}
