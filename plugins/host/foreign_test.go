//go:build unix

package host

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// foreign is a plugin made without the SDK or go-plugin. It has no shutdown
// service, does not watch its host, and gives malformed answers on request.
type foreign struct {
	pb.UnimplementedPluginServiceServer
}

func init() {
	roles["--foreign"] = func() {
		socket := filepath.Join(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"), strings.Repeat("s", 32))
		listener, server := must(net.Listen("unix", socket)), grpc.NewServer()
		pb.RegisterPluginServiceServer(server, foreign{})
		fmt.Printf("1|1|unix|%s|grpc|%s\n", socket, strings.Repeat("not a certificate", 9))
		panic(server.Serve(listener))
	}
}

func (foreign) Describe(context.Context, *pb.DescribeRequest) (*pb.DescribeResponse, error) {
	return &pb.DescribeResponse{Components: []*pb.Component{
		{Kind: "surrogate", Name: "odd", Version: os.Getenv("ODD_VERSION")},
		{Kind: "acquisition", Name: "one"}, {Kind: "acquisition", Name: "two"}, {Kind: "oracle", Name: "new"},
	}}, nil
}

func (foreign) Part(stream pb.PluginService_PartServer) error {
	for {
		request, err := stream.Recv()
		if err != nil {
			return err
		}
		response := &pb.PartResponse{}
		switch order := string(request.GetFit().GetState()); {
		case request.GetOpen() != nil:
			response.Response = &pb.PartResponse_Opened{Opened: &pb.Opened{}}
		case request.GetPrepare() != nil:
			response.Response = &pb.PartResponse_Query{Query: &pb.Query{Model: 5}}
		case order == "pid":
			response.Response = &pb.PartResponse_Fit{Fit: &pb.Fit{Note: fmt.Sprint(os.Getpid())}}
		case order == "odd bytes":
			response.Response = &pb.PartResponse_Fit{Fit: &pb.Fit{LengthScales: make([]byte, 13)}}
		case order == "essay":
			response.Response = &pb.PartResponse_Failure{Failure: &pb.Failure{Message: strings.Repeat("why ", 1e5)}}
		case order == "leave":
			return nil
		}
		if err := stream.Send(response); err != nil {
			return err
		}
	}
}

// script writes a shell script, in which $TEST is the test binary.
func script(path, body string) string {
	text := fmt.Sprintf("#!/bin/sh\nTEST='%s'\n%s\n", must(os.Executable()), body)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		panic(err)
	}
	return must(path, os.WriteFile(path, []byte(text), 0o755))
}

// wrapped returns a reference to the surrogate that a script serves.
func wrapped(t testing.TB, body string) Ref {
	return Ref{Kind: sdk.KindSurrogate, Plugin: script(filepath.Join(t.TempDir(), "mine"), body)}
}

func TestMalformedAnswers(t *testing.T) {
	b, ref := newBench(t), wrapped(t, `exec "$TEST" --foreign`)
	surrogate := must(b.pool.Surrogate(b.ctx, b.spec(ref)))
	for order, word := range map[string]string{"odd bytes": "length_scales has 13 bytes", "": "another kind of answer", "essay": "[...]"} {
		wantError(t, errorOf(surrogate.Fit(b.ctx, dataWith(order))), false, "surrogate odd (plugin mine)", word)
	}
	wantError(t, errorOf(surrogate.Fit(b.ctx, dataWith("leave"))), true, "closed the stream")
	large := core.Data{Columns: make([]core.Column, 100), X: points(10_000, 100)}
	wantError(t, errorOf(surrogate.Fit(b.ctx, large)), true, "larger than max")

	ref.Kind = sdk.KindAcquisition
	wantError(t, errorOf(b.catalog.Resolve(b.ctx, ref)), false, "a name is needed", "one, two")
	ref.Name = "two"
	acquisition := must(b.pool.Acquisition(b.ctx, b.spec(ref)))
	wantError(t, errorOf(acquisition.Prepare(b.ctx, situationOf(planeModel{}))), false, "queried model 5")
}

func TestChatterBeforeTheHandshake(t *testing.T) {
	b := newBench(t)
	ref := wrapped(t, `echo 'a|b|c|d|e'; head -c 100000 /dev/zero | tr '\0' .; printf 'loading 50'; exec "$TEST" --standalone`)
	must(b.catalog.Resolve(b.ctx, ref))
	wantWords(t, b.output(), "[mine] a|b|c|d|e\n", "loading 50\n")
}

func TestFailedStart(t *testing.T) {
	for body, words := range map[string][]string{
		`echo "No module named torch" >&2; exit 4`:    {"exit status 4", "No module named torch"},
		`echo '1|2|unix|socket|grpc'; sleep 60`:       {"incompatible API version"},
		`echo '1|1|tcp|127.0.0.1:1|grpc'; sleep 60`:   {"any local user"},
		`echo '1|1|unix|socket|netrpc'; sleep 60`:     {"unsupported plugin protocol"},
		`sleep 60 & exit 0`:                           {"exit status 0", "must serve its components"},
		`echo "1|1|unix|$0.none|grpc"; sleep .1; bad`: {"exit status 127"},
	} {
		b := newBench(t)
		wantError(t, errorOf(b.catalog.Resolve(b.ctx, wrapped(t, body))), true, append(words, "mine")...)
	}
	b := newBench(t)
	b.catalog.pool.patience = shortLimit
	wantError(t, errorOf(b.catalog.Resolve(b.ctx, wrapped(t, "sleep 60"))), true, "cannot start", timeoutVariable)
}

func TestEndlessFloodIsStopped(t *testing.T) {
	for _, body := range []string{"exec yes", "exec cat /dev/zero"} {
		b := newBench(t)
		wantError(t, errorOf(b.catalog.Resolve(b.ctx, wrapped(t, body))), true, "mine", "printing without end")
	}
}

func TestVersionChangesWhileRunning(t *testing.T) {
	b, ref := newBench(t), wrapped(t, `exec "$TEST" --foreign`)
	t.Setenv("ODD_VERSION", "1")
	spec := b.spec(ref)
	t.Setenv("ODD_VERSION", "2")
	wantError(t, errorOf(b.pool.Surrogate(b.ctx, spec)), false, "surrogate odd", `no longer "1"`)
}

func TestAwkwardTemporaryFolders(t *testing.T) {
	ref, long := wrapped(t, `exec "$TEST" --foreign`), filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	must(0, os.Mkdir(long, 0o700))
	for _, folder := range []string{long, "/no/such/folder", "."} {
		t.Setenv("TMPDIR", folder)
		b := newBench(t)
		entry := must(b.catalog.Resolve(b.ctx, ref))
		process := b.catalog.pool.processes[entry.program]
		wantEqual(t, must(os.Stat(process.runner.folder)).Mode().Perm(), os.FileMode(0o700))
		process.runner.group.Kill()
		b.catalog.Close()
		wantEqual(t, exists(process.runner.folder), false)
	}
}
