package store

// statement is SQL that both kinds of database understand.
type statement struct {
	sql       string
	arguments []any
	// targets takes each row of a query, after which row is called if it is not nil.
	targets []any
	row     func() error
	// isMoot, if not nil, tells from the rows of earlier statements that this one has none. A session may then skip it.
	isMoot func() bool
}

// session runs statements in order on one connection. As it need not run them
// before flush, a whole transaction can cost one trip to a server.
type session interface {
	// add passes over every statement after one that has failed.
	add(statement)
	// flush returns the first error since the last flush.
	flush() error
}

func execute(s session, sql string, arguments ...any) {
	s.add(statement{sql: sql, arguments: arguments})
}

// now runs a statement without waiting for others.
func now(s session, st statement) error {
	s.add(st)
	return s.flush()
}

// rows is a driver's answer to a query.
type rows interface {
	Next() bool
	Scan(...any) error
	Err() error
}

func (st statement) scan(r rows) error {
	for r.Next() {
		err := r.Scan(st.targets...)
		if err == nil && st.row != nil {
			err = st.row()
		}
		if err != nil {
			return err
		}
	}
	return r.Err()
}
