package experiments

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/plugins/host"
)

// ServeWorker is the process of a pinned worker. It makes the runs that in asks for, and stops as soon as that ends.
func ServeWorker(ctx context.Context, in io.Reader, out io.Writer, catalog *host.Catalog) error {
	var post posting
	orders := json.NewDecoder(in)
	if err := orders.Decode(&post); err != nil {
		return err
	}
	keepTo(post.Processor)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	errands := make(chan errand, 1)
	go func() {
		defer stop()
		for next := (errand{}); orders.Decode(&next) == nil; {
			errands <- next
		}
	}()
	if err := post.serve(ctx, errands, json.NewEncoder(out), catalog); ctx.Err() == nil {
		return err
	}
	return nil
}

func (post posting) serve(ctx context.Context, errands <-chan errand, reports *json.Encoder, catalog *host.Catalog) error {
	e, err := load(ctx, post.File, post.Dir, catalog)
	if err != nil {
		return err
	}
	lock, err := e.lock(post.Folder)
	if err != nil {
		return err
	} else if !slices.Equal(lock.Series, post.Series) {
		return errors.New("the experiment or one of its tables has changed since the command began")
	}
	units, toldAt := 0, time.Now()
	tell := func(run *results.Run) error {
		defer func() { units, toldAt = 0, time.Now() }()
		return reports.Encode(report{units, run})
	}
	w := worker{lock: lock, pool: catalog.NewPool(), advance: func(n int) {
		if units += n; time.Since(toldAt) > 150*time.Millisecond {
			_ = tell(nil) // the run's own report will fail too
		}
	}}
	defer w.pool.Close()
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case next := <-errands:
			i := slices.IndexFunc(lock.Series, func(s results.Series) bool { return s.Method == next.Series.Method && s.Problem == next.Series.Problem })
			j := e.job(lock, i, next.Seed)
			j.series = next.Series
			// A run that was cut short must not pass for a failed one.
			if run := w.run(ctx, j); ctx.Err() == nil {
				err = tell(run)
			}
		}
	}
	return err
}
