package store

import (
	"database/sql"
	"errors"
	"fmt"
)

// migration holds the statements that raise the schema's version by one.
type migration []string

// migrations builds the schema, whose version is the number of them applied.
// Add to the end, and never edit one that has been released. The statements
// keep to what SQLite and PostgreSQL share. Values are JSON text, whose shortest
// decimals keep every bit of a float, and times are microseconds since 1970.
var migrations = []migration{{
	`CREATE TABLE bolab_schema (version INTEGER NOT NULL)`,
	`INSERT INTO bolab_schema VALUES (0)`,
	`CREATE TABLE study (revision BIGINT NOT NULL, header TEXT NOT NULL)`,
	`INSERT INTO study VALUES (0, '{}')`,
	`CREATE TABLE trials (
		number INTEGER PRIMARY KEY, revision BIGINT NOT NULL,
		state TEXT NOT NULL, parameters TEXT NOT NULL, outcomes TEXT NOT NULL, note TEXT NOT NULL,
		origin TEXT NOT NULL, place INTEGER NOT NULL, rerun INTEGER NOT NULL, continues INTEGER NOT NULL, owner TEXT NOT NULL,
		started BIGINT NOT NULL, ended BIGINT NOT NULL)`,
	`CREATE INDEX trials_by_revision ON trials (revision)`,
	`CREATE TABLE versions (
		revision BIGINT NOT NULL, trial INTEGER NOT NULL,
		state TEXT NOT NULL, parameters TEXT NOT NULL, outcomes TEXT NOT NULL, note TEXT NOT NULL,
		replaced BIGINT NOT NULL, PRIMARY KEY (revision, trial))`,
	`CREATE TABLE leases (owner TEXT PRIMARY KEY, process TEXT NOT NULL, renewed BIGINT NOT NULL, expires BIGINT NOT NULL)`,
}}

// ErrForeign is wrapped by the error for a file that this release must leave alone.
var ErrForeign = errors.New("not a store that this bolab can use")

// checkVersion returns an error if a schema is newer than the known one.
func checkVersion(found, known int) error {
	if found > known {
		return fmt.Errorf("%w: a newer release wrote it (schema %d, and this one knows %d); upgrade bolab", ErrForeign, found, known)
	}
	return nil
}

// migrate applies the steps that a schema of the given version lacks.
func migrate(tx *sql.Tx, version int, steps []migration) error {
	for i, step := range steps[version:] {
		for _, statement := range step {
			if _, err := tx.Exec(statement); err != nil {
				return fmt.Errorf("setting up schema %d: %w", version+i+1, err)
			}
		}
	}
	_, err := tx.Exec(`UPDATE bolab_schema SET version = $1`, len(steps))
	return err
}
