package service

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"log"
	"os"
	"sync/atomic"
	"time"

	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/report/studypage"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/runner"
	"github.com/bolab-project/bolab/study/spec"
)

// served is an open study.
type served struct {
	*study.Study
	name string
	// edition tells this opening from others, whose file may have been different.
	edition string
	log     *log.Logger
	// storeFile is nil until the store is known to be a file that exists.
	storeFile atomic.Pointer[fs.FileInfo]

	// asking guards adviser and lease, which is nil until a trial has been asked for under one.
	asking  gate
	adviser *study.Adviser
	lease   *lease

	// reporting guards forecaster and report, which are nil until they are first needed.
	reporting  gate
	forecaster *study.Adviser
	report     *studypage.Report
}

func (l *library) load(ctx context.Context, name, path string) (*served, error) {
	file, err := spec.Load(path)
	if err != nil {
		return nil, err
	}
	if c := withPath(file.Method); c != nil && l.named[name] == "" {
		return nil, c.Key("plugin").Errorf("the service runs a plugin by its path only for a study file that is named on its command line")
	}
	return l.openStudy(ctx, name, file)
}

func (l *library) openStudy(ctx context.Context, name string, file *spec.Study) (s *served, err error) {
	s = &served{name: name, edition: rand.Text(), log: l.log, asking: make(gate, 1), reporting: make(gate, 1)}
	defer l.config.Catalog.Close()
	if l.named[name] == "" {
		if err := refusePathAsName(ctx, l.config.Catalog, file.Method); err != nil {
			return nil, err
		}
	}
	if s.adviser, err = study.NewGuest(ctx, file, l.config.Catalog); err != nil {
		return nil, err
	}
	s.Study, err = study.Open(ctx, file, l.storeOf(name))
	return s, err
}

// noteStore remembers which file the store is, once there is one.
func (s *served) noteStore() {
	if s.storeFile.Load() == nil && s.Exists() {
		if info, err := os.Stat(s.Location.Path); err == nil {
			s.storeFile.Store(&info)
		}
	}
}

// storeHasGone reports whether that file has been removed or replaced, as by someone who wants to start afresh.
func (s *served) storeHasGone() bool {
	known := s.storeFile.Load()
	if known == nil {
		return false
	}
	info, err := os.Stat(s.Location.Path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && !os.SameFile(info, *known)
}

// forecast does some work that needs the study's forecaster or report.
func (s *served) forecast(ctx context.Context, catalog *host.Catalog, reporters *crew, work func() error) (err error) {
	if err := s.reporting.enter(ctx); err != nil {
		return err
	}
	defer s.reporting.leave()
	if s.forecaster == nil {
		s.forecaster, err = study.NewGuestForecaster(ctx, s.Spec, catalog)
		if catalog.Close(); err != nil {
			return err
		}
		s.report = studypage.New(s.Study, s.forecaster)
	}
	return reporters.run(ctx, s.forecaster, work)
}

// lease holds trials for a client that ends when the service does.
type lease struct {
	owner *study.Owner
	stop  context.CancelFunc
	done  chan struct{}
}

// owner returns that of the study's lease, which from then on is renewed until the study is closed.
func (s *served) owner() *study.Owner {
	if s.lease != nil {
		return s.lease.owner
	}
	ctx, stop := context.WithCancel(context.Background())
	held := &lease{owner: study.NewOwner(runner.DefaultLease), stop: stop, done: make(chan struct{})}
	go func() {
		defer close(held.done)
		for beats := time.Tick(runner.DefaultLease / 4); ; {
			select {
			case <-ctx.Done():
				return
			case <-beats:
			}
			if err := s.Renew(ctx, held.owner); err != nil && ctx.Err() == nil {
				s.log.Printf("renewing the lease on %q: %v", s.name, err)
			}
		}
	}()
	s.lease = held
	return held.owner
}

func (s *served) close() (err error) {
	s.adviser.Use(nil)
	if s.forecaster != nil {
		s.forecaster.Use(nil)
	}
	if s.lease != nil {
		s.lease.stop()
		<-s.lease.done
		const patience = 5 * time.Second // after which the lease is left to lapse
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		err = s.Release(ctx, s.lease.owner)
	}
	return errors.Join(err, s.Close())
}
