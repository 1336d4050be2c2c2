package sdk

import (
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/bolab-project/bolab/plugins/proto/wire"
)

// ballast is memory that is never touched, and so never resident. It spaces
// out garbage collections while the heap is small, without letting a large
// heap grow further as a higher GOGC would.
const ballast = 8 << 20

// Serve offers the components to the bolab that started this program, and ends
// the program when bolab is done with it. It is all that a plugin's main needs.
func Serve(components ...Component) {
	handshake := wire.Handshake()
	if os.Getenv(handshake.MagicCookieKey) != handshake.MagicCookieValue {
		fmt.Fprintf(os.Stderr, "This is a plugin, which bolab starts by itself. To try it, run: bolab plugin check %s\n", os.Args[0])
		os.Exit(2)
	}
	weight := make([]byte, ballast)
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: handshake,
		Plugins:         wire.Plugins(&service{components: components, begin: keepOutput()}),
		GRPCServer:      newServer,
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: os.Stderr, DisableTime: true}),
	})
	runtime.KeepAlive(weight)
	os.Exit(0)
}

// keepOutput returns a function that undoes go-plugin's diversion of the
// standard outputs through gRPC, which loses the last words before a crash.
func keepOutput() func() {
	stdout, stderr := os.Stdout, os.Stderr
	return sync.OnceFunc(func() { os.Stdout, os.Stderr = stdout, stderr })
}

// newServer returns a server that stops when its host is gone. The host kills
// its plugins' process groups as it dies, but a wrapper may have left the group.
func newServer(options []grpc.ServerOption) *grpc.Server {
	const lifeline = "/plugin.GRPCStdio/StreamStdio" // go-plugin holds it open for good
	var server *grpc.Server
	watch := func(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handle grpc.StreamHandler) error {
		if info.FullMethod == lifeline {
			defer func() { go server.Stop() }()
		}
		return handle(service, stream)
	}
	server = grpc.NewServer(append(append(wire.ServerOptions(), options...), grpc.StreamInterceptor(watch))...)
	return server
}
