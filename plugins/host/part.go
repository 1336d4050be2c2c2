package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
	"github.com/bolab-project/bolab/plugins/sdk"
)

var (
	errClosed      = errors.New("the part is closed")
	errWrongAnswer = errors.New("the plugin gave another kind of answer than was asked for")
)

// part is what the four kinds of proxy share. It outlives its plugin's processes.
type part struct {
	pool   *Pool
	spec   Spec
	traits core.Traits
	stream *stream // the latest, which may be dead
	closed bool
}

// Traits returns what the part declared under its options.
func (p *part) Traits() core.Traits { return p.traits }

// Close frees what the part holds in its plugin, whose process lives on.
func (p *part) Close() {
	p.closed = true
	p.stream.close()
}

// connect returns the part's stream, and opens a new one if its process is gone.
func (p *part) connect(ctx context.Context) (*stream, error) {
	if p.closed {
		return nil, errClosed
	}
	if p.stream != nil && !p.stream.closed && !p.stream.process.gone() {
		return p.stream, nil
	}
	process, err := p.pool.process(ctx, p.spec.program)
	if err == nil {
		err = process.checkVersion(ctx, p.pool.patience.limit(0), p.spec.Entry)
	}
	if err != nil {
		return nil, err
	}
	open := &pb.Open{Kind: string(p.spec.Kind), Name: p.spec.Name, Options: map[string]*pb.Value{}}
	for name, value := range p.spec.Values {
		open.Options[name] = wire.EncodeValue(value)
	}
	for name, path := range p.spec.Paths() {
		open.Options[name] = wire.EncodeValue(path)
	}
	s := newStream(process)
	request := &pb.PartRequest{Request: &pb.PartRequest_Open{Open: open}}
	opened, err := ask(ctx, s, p.pool.patience.limit(0), request, (*pb.PartResponse).GetOpened)
	if err != nil {
		s.close()
		return nil, err
	}
	p.stream, p.traits = s, wire.DecodeTraits(opened.Traits)
	return s, nil
}

// blame says where err, which may be nil, came from.
func (p *part) blame(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%v: %s: %w", p.spec.Entry, action, err)
}

// stream is the host's end of one part in one process.
type stream struct {
	process *process
	ctx     context.Context
	cancel  context.CancelFunc
	rpc     pb.PluginService_PartClient // nil until the first request
	closed  bool
}

func newStream(process *process) *stream {
	s := &stream{process: process}
	s.ctx, s.cancel = context.WithCancel(process.ctx)
	return s
}

func (s *stream) close() {
	s.closed = true
	s.cancel()
}

// roundTrip sends a request and returns its response, which may be a failure.
func (s *stream) roundTrip(ctx context.Context, limit time.Duration, request *pb.PartRequest) (*pb.PartResponse, error) {
	if s.closed && !s.process.gone() {
		return nil, errClosed
	}
	var response *pb.PartResponse
	err := s.process.call(ctx, limit, func() (err error) {
		if s.rpc == nil {
			if s.rpc, err = s.process.service.Part(s.ctx); err != nil {
				return err
			}
		}
		// When Send finds the stream ended, only Recv knows why.
		if err = s.rpc.Send(request); err == nil || errors.Is(err, io.EOF) {
			response, err = s.rpc.Recv()
		}
		return err
	})
	return response, err
}

// ask sends a request and returns the answer that pick finds in its response.
func ask[T any](ctx context.Context, s *stream, limit time.Duration, request *pb.PartRequest, pick func(*pb.PartResponse) *T) (*T, error) {
	response, err := s.roundTrip(ctx, limit, request)
	if err != nil {
		return nil, err
	}
	if answer := pick(response); answer != nil {
		return answer, nil
	}
	return nil, refusal(response)
}

// refusal returns the error for a response that is not the answer expected.
func refusal(response *pb.PartResponse) error {
	const longest = 16 << 10
	failure := response.GetFailure()
	if failure == nil {
		return errWrongAnswer
	}
	text := strings.TrimSpace(failure.Message + "\n" + failure.Trace)
	if len(text) > longest {
		text = wire.Text(text[:longest/2] + "\n[...]\n" + text[len(text)-longest/2:])
	}
	if text == "" {
		text = "it failed and gave no reason"
	}
	if failure.Option != "" {
		return &sdk.OptionError{Option: failure.Option, Err: errors.New(text)}
	}
	return errors.New(text)
}
