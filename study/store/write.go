package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"time"
)

// writeChange makes a change, as the given revision.
func writeChange(tx *sql.Tx, revision int64, c Change) error {
	if _, err := tx.Exec(`UPDATE study SET revision = $1`, revision); err != nil {
		return err
	}
	if c.Header != nil {
		header, _ := json.Marshal(c.Header) // text and whole numbers always marshal
		if _, err := tx.Exec(`UPDATE study SET header = $1`, string(header)); err != nil {
			return err
		}
	}
	err := each(tx, c.Trials, func(t Trial) ([]any, error) {
		return t.arguments(int64(t.Number), revision, string(t.Origin), int64(t.Place), int64(t.Rerun), int64(t.Continues),
			t.Owner, microseconds(t.Started), microseconds(t.Ended))
	}, `INSERT INTO trials (number, revision, origin, place, rerun, continues, owner, started, ended, state, parameters, outcomes, note)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13)
		ON CONFLICT (number) DO UPDATE SET revision = $2, origin = $3, place = $4, rerun = $5, continues = $6, owner = $7,
			started = $8, ended = $9, state = $10, parameters = $11, outcomes = $12, note = $13`)
	if err != nil {
		return err
	}
	err = each(tx, c.Versions, func(v Version) ([]any, error) {
		return v.arguments(revision, v.Trial, microseconds(v.Until))
	}, `INSERT INTO versions (revision, trial, replaced, state, parameters, outcomes, note) VALUES ($1, $2, $3, $4, $5, $6, $7)`)
	if err != nil {
		return err
	}
	err = each(tx, c.Leases, func(l Lease) ([]any, error) {
		return []any{l.Owner, l.Process, microseconds(l.Renewed), microseconds(l.Expires)}, nil
	}, `INSERT INTO leases (owner, process, renewed, expires) VALUES ($1, $2, $3, $4)
		ON CONFLICT (owner) DO UPDATE SET process = $2, renewed = $3, expires = $4`)
	if err != nil {
		return err
	}
	return each(tx, c.Released, func(owner string) ([]any, error) { return []any{owner}, nil }, `DELETE FROM leases WHERE owner = $1`)
}

// each executes a statement once for each record.
func each[T any](tx *sql.Tx, records []T, argumentsOf func(T) ([]any, error), statement string) error {
	if len(records) == 0 {
		return nil
	}
	prepared, err := tx.Prepare(statement)
	if err != nil {
		return err
	}
	defer prepared.Close()
	for _, record := range records {
		arguments, err := argumentsOf(record)
		if err != nil {
			return err
		}
		if _, err := prepared.Exec(arguments...); err != nil {
			return err
		}
	}
	return nil
}

// arguments returns the given ones, followed by c's columns.
func (c Content) arguments(first ...any) ([]any, error) {
	parameters, parametersErr := asText(c.Parameters)
	outcomes, outcomesErr := asText(c.Outcomes)
	return append(first, string(c.State), parameters, outcomes, c.Note), errors.Join(parametersErr, outcomesErr)
}

func asText[T any](values map[string]T) (string, error) {
	if len(values) == 0 {
		return "{}", nil
	}
	text, err := json.Marshal(values)
	return string(text), err
}

func microseconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}
