package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bolab-project/bolab/service"
	"github.com/bolab-project/bolab/study"
)

const tokenVariable = "BOLAB_TOKEN"

type serveFlags struct {
	service.Config
	listen, tokenFile, certificate, key string
	noToken, private, ownStore          bool
}

func newServe() *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use:   "serve [STUDY.yaml...]",
		Short: "Serve studies through a JSON API and a live dashboard",
		Long: "Serve the studies in a folder, and any that are named, through a JSON API and a live dashboard.\n" +
			"It prints its URL, where /openapi.json describes the API. It never runs a study's command.",
		Example: "  bolab serve\n  bolab serve tune.yaml\n  bolab serve --dir /srv/studies --store postgres://me@db/lab",
		RunE: func(command *cobra.Command, files []string) error {
			f.Files = files
			return f.serve(command)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.Dir, "dir", "studies", "the `folder` of studies; with \"\" none can be created")
	flags.String("store", "", "a database's `URL` for all studies, or the store of the only one (default $BOLAB_STORE, or a file beside each)")
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8421", "the `address`; with port 0 a free one is chosen")
	flags.StringSliceVar(&f.Hosts, "host", nil, "further `names` by which clients may address the service")
	flags.StringVar(&f.tokenFile, "token-file", "", "the token's `file`, which is made if need be (default $BOLAB_TOKEN, or bolab/token in your configuration folder)")
	flags.BoolVar(&f.noToken, "no-token", false, "serve everybody on this machine")
	flags.StringVar(&f.certificate, "tls-cert", "", "serve HTTPS, with the certificates in this PEM `file`")
	flags.StringVar(&f.key, "tls-key", "", "the PEM `file` of the certificate's key")
	flags.IntVar(&f.Workers, "workers", min(runtime.GOMAXPROCS(0), 8), "suggestions by plugins to make at a time")
	flags.IntVar(&f.MaxOpen, "max-open", 200, "most of the folder's studies to keep in memory")
	flags.IntVar(&f.MaxTrials, "max-trials", 500_000, "close idle studies while those in memory have more trials than this")
	flags.DurationVar(&f.Timeout, "timeout", 2*time.Minute, "limit on the work for one request, or 0 for none")
	flags.BoolVar(&f.Temporary, "temporary", false, "keep created studies and all trials only until the service ends")
	flags.BoolVar(&f.private, "private", false, "for a program's own service: say nothing, and end when standard input does")
	flags.BoolVar(&f.ownStore, "own-store", false, "take a study's name in $BOLAB_STORE as if it were given with --store")
	flags.Lookup("own-store").Hidden = true
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	command.MarkFlagsMutuallyExclusive("no-token", "token-file")
	command.MarkFlagsMutuallyExclusive("temporary", "dir")
	command.MarkFlagsMutuallyExclusive("temporary", "store")
	// Cobra would check these only after the point at which a mistake counts as one of usage.
	command.Args = func(command *cobra.Command, _ []string) error { return command.ValidateFlagGroups() }
	return command
}

func (f *serveFlags) serve(command *cobra.Command) error {
	if f.Workers < 1 || f.Workers > 1024 || f.MaxOpen < 1 || f.MaxTrials < 1 || f.Timeout < 0 {
		return usageError{errors.New("--workers must be from 1 to 1024, --max-open and --max-trials at least 1, and --timeout not negative")}
	}
	if err := f.chooseStore(command); err != nil {
		return err
	}
	// A thread that waits for the disk is slow to give up its turn, so with one a core the commits of different studies would queue.
	const leastThreads = 16
	runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), leastThreads))
	certificate, err := f.loadCertificate()
	if err != nil {
		return usageError{err}
	}
	listener, exposed, err := f.bind()
	if err != nil {
		return err
	}
	defer listener.Close()
	access, err := f.chooseToken()
	if err != nil {
		return usageError{err}
	}
	f.Catalog, f.Log = newCatalog(command), command.ErrOrStderr()
	defer f.Catalog.Close()
	s, err := service.New(command.Context(), f.Config)
	if errors.As(err, new(study.InputError)) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	ctx, grace := command.Context(), 10*time.Second
	if f.private {
		ctx, grace = untilInputEnds(ctx, command.InOrStdin()), 0
	} else {
		fmt.Fprintf(f.Log, "serving the dashboard and the API until Ctrl-C; %s\n", access)
	}
	if exposed && certificate == nil {
		fmt.Fprintln(f.Log, "warning: without --tls-cert, the token crosses the network as plain text")
	}
	fmt.Fprintln(command.OutOrStdout(), urlOf(listener, certificate != nil))
	return errors.Join(s.Serve(ctx, listener, certificate, grace), s.Close())
}

func (f *serveFlags) chooseStore(command *cobra.Command) (err error) {
	if f.Temporary {
		return nil
	}
	if f.Store, err = locate(command, "store"); err != nil {
		return err
	}
	f.Store.Chosen = f.Store.Chosen || f.ownStore && f.Store.Study != ""
	withholdSecrets(f.Store)
	if f.Store.Path == "" && f.Store.Study == "" {
		return nil
	}
	if len(f.Files) != 1 || f.Dir != "" && command.Flags().Changed("dir") {
		return usageError{fmt.Errorf("the store %s holds one study, so it goes with one study file and no --dir", f.Store)}
	}
	f.Dir = ""
	return nil
}

func (f *serveFlags) loadCertificate() (*tls.Certificate, error) {
	if f.certificate == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(f.certificate, f.key)
	return &certificate, err
}

// bind starts to listen, and reports whether other machines can connect.
func (f *serveFlags) bind() (listener net.Listener, exposed bool, err error) {
	address, err := net.ResolveTCPAddr("tcp", f.listen)
	if err != nil {
		return nil, false, usageError{fmt.Errorf("--listen: %w; expected HOST:PORT, such as 127.0.0.1:8421", err)}
	}
	if exposed = !address.IP.IsLoopback(); exposed && f.noToken {
		return nil, false, usageError{errors.New("--no-token goes only with a loopback address")}
	}
	if name, _, _ := net.SplitHostPort(f.listen); name != "" {
		f.Hosts = append(f.Hosts, name)
	}
	if listener, err = net.ListenTCP("tcp", address); err != nil {
		return nil, false, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return listener, exposed, nil
}

// chooseToken returns where a user can find the token.
func (f *serveFlags) chooseToken() (access string, err error) {
	switch {
	case f.noToken:
		return "it needs no token, so every user of this machine can use it", nil
	case f.tokenFile == "" && os.Getenv(tokenVariable) != "":
		f.Token = os.Getenv(tokenVariable)
		if err := service.CheckToken(f.Token); err != nil {
			return "", fmt.Errorf("%s: %w", tokenVariable, err)
		}
		return "the token is that in " + tokenVariable, nil
	case f.tokenFile == "":
		folder, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("there is no place for the token, as %w; use --token-file or %s", err, tokenVariable)
		}
		f.tokenFile = filepath.Join(folder, "bolab", "token")
	}
	f.Token, err = service.LoadToken(f.tokenFile)
	return "the token is in " + f.tokenFile, err
}

// untilInputEnds returns a context that ends with the process which holds the other end of input, however that ends.
func untilInputEnds(ctx context.Context, input io.Reader) context.Context {
	// Its other pipes break then too, and a message to them must not cut the tidying up short.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, input)
	}()
	return ctx
}

func urlOf(listener net.Listener, secure bool) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	if secure {
		return "https://" + address.String()
	}
	return "http://" + address.String()
}
