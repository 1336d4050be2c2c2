package service

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/study/store"
)

// Config says what to serve, and to whom.
type Config struct {
	// Dir is the folder of studies, which is made when the first is created. If it is empty, none can be.
	Dir string
	// Files lists further study files, which go by their names less the extension.
	Files []string
	// Store is zero for a file beside each study, or a database, or with no Dir the store of the only file.
	Store store.Location
	// Temporary replaces Dir and Store by a folder that Close removes.
	Temporary bool

	// Token is what a request must bear. If it is empty, anybody is served.
	Token string
	// Hosts lists the names by which the service may be addressed, besides localhost and IP addresses.
	Hosts []string

	// Workers is the number of sets of plugin processes that make suggestions.
	Workers int
	// MaxOpen limits the folder's studies in memory. So does MaxTrials, the sum of their trials, but it spares those in use.
	MaxOpen, MaxTrials int
	// Timeout limits the work on one request, unless it is 0.
	Timeout time.Duration

	Catalog *host.Catalog
	// Log is told of failures that are not the client's fault.
	Log io.Writer
}

// Limits on requests.
const (
	maxBody    = 1 << 20
	maxHeaders = 16 << 10
	// maxWord limits a name or a value, in bytes.
	maxWord = 1000
	// maxCount limits the trials that are asked for or listed at once.
	maxCount    = 1000
	maxInFlight = 1024
	maxStudies  = 10_000
	maxLength   = 1_000_000 // of a study, in trials

	headerTimeout, bodyTimeout, answerTimeout, idleTimeout = 10 * time.Second, 30 * time.Second, time.Minute, 2 * time.Minute
)

// Service is an [http.Handler].
type Service struct {
	http.Handler

	config  Config
	log     *log.Logger
	library *library
	// A slow report holds up no suggestion, as they have crews of their own.
	suggesters, reporters *crew
	// defining is held while a study's definition is checked and written.
	defining gate

	// working ends the work on all requests.
	working context.Context
	stop    context.CancelFunc
	// inFlight has a place for each request that is being answered.
	inFlight gate
	close    func() error
}

// New returns a service, which must be closed. It is an error if one of the files cannot be served.
func New(ctx context.Context, config Config) (s *Service, err error) {
	if config.Temporary {
		if config.Dir, err = os.MkdirTemp("", "bolab-"); err != nil {
			return nil, err
		}
	}
	s = &Service{
		config: config, log: log.New(config.Log, "", log.LstdFlags),
		suggesters: newCrew(config.Catalog, config.Workers), reporters: newCrew(config.Catalog, 1),
		defining: make(gate, 1), inFlight: make(gate, maxInFlight),
	}
	s.working, s.stop = context.WithCancel(context.Background())
	s.Handler, s.library, s.close = s.guard(s.newMux()), newLibrary(config, s.log), sync.OnceValue(s.end)
	if err := s.library.addFiles(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Serve answers requests until ctx ends, and then gives those under way some grace. Without a certificate it does not use TLS.
func (s *Service) Serve(ctx context.Context, listener net.Listener, certificate *tls.Certificate, grace time.Duration) error {
	server := &http.Server{
		Handler: s, ErrorLog: s.log, MaxHeaderBytes: maxHeaders,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: bodyTimeout, WriteTimeout: answerTimeout, IdleTimeout: idleTimeout,
	}
	if certificate != nil {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*certificate}})
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	patience, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	_ = server.Shutdown(patience) // which fails if requests are left, and those end here
	return server.Close()
}

// Close ends the requests that are under way, the plugins, and the use of the stores.
func (s *Service) Close() error { return s.close() }

func (s *Service) end() error {
	s.stop()
	for range maxInFlight {
		s.inFlight <- struct{}{}
	}
	s.library.close()
	s.suggesters.close()
	s.reporters.close()
	if s.config.Temporary {
		return os.RemoveAll(s.config.Dir)
	}
	return nil
}
