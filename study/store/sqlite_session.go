package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

// fileSession is a connection to an SQLite file. It keeps the statements that it has prepared.
type fileSession struct {
	db       *sql.DB
	conn     *sql.Conn
	prepared map[string]*sql.Stmt
	err      error
	// persist, if not nil, makes the attempts at each statement.
	persist func(attempt func() error) error
}

// connect returns a session that opens its file when it is first used.
func connect(path, options string) (*fileSession, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", address.String())
	return &fileSession{db: db, prepared: map[string]*sql.Stmt{}}, err
}

func (s *fileSession) add(st statement) {
	switch {
	case s.err != nil || st.isMoot != nil && st.isMoot():
	case s.persist == nil:
		s.err = s.run(st)
	default:
		s.err = s.persist(func() error { return s.run(st) })
	}
}

func (s *fileSession) flush() (err error) {
	err, s.err = s.err, nil
	return err
}

func (s *fileSession) run(st statement) error {
	prepared, err := s.prepare(st.sql)
	if err != nil {
		return err
	}
	if st.targets == nil {
		_, err := prepared.Exec(st.arguments...)
		return err
	}
	rows, err := prepared.Query(st.arguments...)
	if err != nil {
		return err
	}
	defer rows.Close()
	st.targets = slices.Clone(st.targets)
	for i, target := range st.targets {
		switch into := target.(type) {
		case *int:
			st.targets[i] = asWhole[int]{into}
		case *int64:
			st.targets[i] = asWhole[int64]{into}
		}
	}
	return st.scan(rows)
}

// asWhole scans a whole number, which package sql would do by reflection, and for an int by way of text.
type asWhole[T int | int64] struct{ into *T }

func (w asWhole[T]) Scan(column any) error {
	n, ok := column.(int64)
	if !ok {
		return fmt.Errorf("found %T in place of a whole number", column)
	}
	*w.into = T(n)
	return nil
}

func (s *fileSession) prepare(text string) (prepared *sql.Stmt, err error) {
	if prepared = s.prepared[text]; prepared != nil {
		return prepared, nil
	}
	if s.conn == nil {
		if s.conn, err = s.db.Conn(context.Background()); err != nil {
			return nil, err
		}
	}
	if prepared, err = s.conn.PrepareContext(context.Background(), text); err == nil {
		s.prepared[text] = prepared
	}
	return prepared, err
}

// rollBack ends any transaction. That there is none is the error which it passes over.
func (s *fileSession) rollBack() {
	s.err = nil
	_ = s.run(statement{sql: `ROLLBACK`})
}

func (s *fileSession) close() error {
	if s.conn != nil {
		_ = s.conn.Close() // it only goes back to db, if it has not already
	}
	return s.db.Close()
}
