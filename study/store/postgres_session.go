package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// maxBatch bounds the statements that wait in memory.
const maxBatch = 1000

// serverSession sends statements to PostgreSQL in batches.
type serverSession struct {
	ctx   context.Context
	conn  *pgx.Conn
	batch pgx.Batch
	err   error
}

func (s *serverSession) add(st statement) {
	if s.batch.Len() == maxBatch {
		s.err = s.flush()
	}
	if s.err != nil {
		return
	}
	if queued := s.batch.Queue(st.sql, st.arguments...); st.targets != nil {
		queued.Query(func(rows pgx.Rows) error { return st.scan(rows) })
	}
}

func (s *serverSession) flush() error {
	batch, err := s.batch, s.err
	if s.batch, s.err = (pgx.Batch{}), nil; err != nil {
		return err
	}
	return s.conn.SendBatch(s.ctx, &batch).Close()
}

// tidy leaves the connection outside any transaction, or closed.
func (s *serverSession) tidy() {
	const idle = 'I'
	if !s.conn.IsClosed() && s.conn.PgConn().TxStatus() != idle {
		orClose(s.conn, `ROLLBACK`)
	}
}

// orClose runs a statement that gives locks up. Should it fail, the end of the session does so.
func orClose(conn *pgx.Conn, sql string) {
	if _, err := conn.Exec(context.Background(), sql); err != nil {
		_ = conn.Close(context.Background())
	}
}
