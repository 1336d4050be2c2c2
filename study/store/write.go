package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"
)

// write makes a change as the given revision, and commits the transaction.
func (t tables) write(s session, revision int64, c Change) error {
	if c.Header == nil {
		execute(s, `UPDATE bolab_studies SET revision = $2 WHERE id = $1`, t.study, revision)
	} else {
		header, _ := json.Marshal(c.Header) // text and whole numbers always marshal
		execute(s, `UPDATE bolab_studies SET revision = $2, header = $3 WHERE id = $1`, t.study, revision, string(header))
	}
	for _, trial := range c.Trials {
		arguments, err := trial.arguments(t.study, int64(trial.Number), revision, string(trial.Origin), int64(trial.Place), int64(trial.Rerun),
			int64(trial.Continues), trial.Owner, microseconds(trial.Started), microseconds(trial.Ended), trial.AddKey, trial.AskKey)
		if err != nil {
			return err
		}
		execute(s, `INSERT INTO bolab_trials (study, number, revision, origin, place, rerun, continues, owner, started, ended, add_key, ask_key,
				state, parameters, outcomes, note)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)
			ON CONFLICT (number, study) DO UPDATE SET revision = $3, origin = $4, place = $5, rerun = $6, continues = $7, owner = $8,
				started = $9, ended = $10, add_key = $11, ask_key = $12, state = $13, parameters = $14, outcomes = $15, note = $16`, arguments...)
	}
	for i, v := range c.Versions {
		arguments, err := v.arguments(t.study, revision, i, v.Trial, microseconds(v.Until))
		if err != nil {
			return err
		}
		execute(s, `INSERT INTO bolab_versions (study, revision, serial, trial, replaced, state, parameters, outcomes, note)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`, arguments...)
	}
	for _, l := range c.Leases {
		execute(s, `INSERT INTO bolab_leases (study, owner, process, renewed, expires) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (study, owner) DO UPDATE SET process = $3, renewed = $4, expires = $5`,
			t.study, l.Owner, l.Process, microseconds(l.Renewed), microseconds(l.Expires))
	}
	for _, owner := range c.Released {
		execute(s, `DELETE FROM bolab_leases WHERE study = $1 AND owner = $2`, t.study, owner)
	}
	return now(s, statement{sql: `COMMIT`})
}

// arguments returns the given ones, followed by c's columns.
func (c Content) arguments(first ...any) ([]any, error) {
	parameters := cmp.Or(string(c.Parameters), "{}")
	if !json.Valid([]byte(parameters)) {
		return nil, fmt.Errorf("the parameters %.200s cannot be stored", parameters)
	}
	outcomes, err := outcomesText(c.Outcomes)
	return append(first, string(c.State), parameters, outcomes, []byte(c.Note)), err
}

func microseconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMicro()
}
