package store

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"
)

// giveUpTurn also frees a lock that was granted just as the wait for it timed out.
const giveUpTurn = `SELECT pg_advisory_unlock_all()`

// TakeTurn takes a lock that ends with its session, and keeps that session alive.
func (p *postgres) TakeTurn(ctx context.Context) (func(), error) {
	db := p.location.database
	if err := p.asking.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	var conn *pgxpool.Conn
	for conn == nil {
		err := p.location.persist(ctx, func() (err error) {
			conn, err = p.queue(ctx)
			return p.ifDropped(err)
		})
		if err != nil {
			p.asking.Release(1)
			return nil, p.describe(err)
		}
	}
	p.hold(conn)
	stop := db.keepAlive(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		_ = conn.Ping(context.Background())
	})
	return func() {
		stop()
		p.hold(nil)
		p.leaveQueue(conn)
		p.asking.Release(1)
	}, nil
}

// queue waits a while for the turn, and returns the connection that has it, or nil.
func (p *postgres) queue(ctx context.Context) (*pgxpool.Conn, error) {
	turns := p.location.database.turns
	if err := turns.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	conn, err := p.pool.Acquire(ctx)
	if err != nil {
		turns.Release(1)
		return nil, err
	}
	if _, err = conn.Exec(ctx, `SELECT pg_advisory_lock($1)`, p.study); err == nil {
		return conn, nil
	}
	if p.leaveQueue(conn); code(err) == lockTimedOut {
		return nil, nil
	}
	return nil, err
}

func (p *postgres) leaveQueue(conn *pgxpool.Conn) {
	orClose(conn.Conn(), giveUpTurn)
	conn.Release()
	p.location.database.turns.Release(1)
}

func (p *postgres) hold(conn *pgxpool.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held = conn
}
