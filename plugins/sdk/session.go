package sdk

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
)

// session is the plugin's end of one part's stream.
type session struct {
	components []Component
	stream     pb.PluginService_PartServer
	// role answers requests once the part is open.
	role role
}

// role serves the requests of one kind of part.
type role interface {
	serve(ctx context.Context, request *pb.PartRequest) (*pb.PartResponse, error)
}

var errUnknownRequest = errors.New("the part does not know this request")

// answer turns the part's errors and panics into failures.
func (s *session) answer(ctx context.Context, request *pb.PartRequest) (response *pb.PartResponse) {
	defer func() {
		if cause := recover(); cause != nil {
			response = failure(fmt.Errorf("panic: %v", cause), string(debug.Stack()))
		}
	}()
	var err error
	switch open := request.GetOpen(); {
	case open != nil:
		response, err = s.open(open)
	case s.role == nil:
		err = errors.New("the part is not open")
	default:
		response, err = s.role.serve(ctx, request)
	}
	if err != nil {
		return failure(err, "")
	}
	return response
}

func failure(err error, trace string) *pb.PartResponse {
	f := &pb.Failure{Message: wire.Text(err.Error()), Trace: wire.Text(trace)}
	if mistake, ok := errors.AsType[*OptionError](err); ok {
		f.Option, f.Message = wire.Text(mistake.Option), wire.Text(fmt.Sprint(mistake.Err))
	}
	return &pb.PartResponse{Response: &pb.PartResponse_Failure{Failure: f}}
}

func (s *session) open(m *pb.Open) (*pb.PartResponse, error) {
	kind := Kind(m.Kind)
	i := slices.IndexFunc(s.components, func(c Component) bool { return c.kind == kind && c.name == m.Name })
	if i < 0 {
		return nil, fmt.Errorf("the plugin has no %s named %q", kind, m.Name)
	}
	options := make(Options, len(m.Options))
	for name, value := range m.Options {
		options[name] = wire.DecodeValue(value)
	}
	part, err := s.components[i].Configure(options)
	if err != nil {
		return nil, err
	}
	traits := core.TraitsOf(part)
	switch kind {
	case KindSurrogate:
		s.role = &surrogateRole{surrogate: part.(core.Surrogate), models: map[int]core.Model{}}
	case KindAcquisition:
		s.role = &acquisitionRole{acquisition: part.(core.Acquisition), stream: s.stream, partials: traits.Has(core.Gradients)}
	case KindOptimizer:
		s.role = &optimizerRole{optimizer: part.(core.Optimizer)}
	case KindProblem:
		s.role = problemRole{part.(Evaluator)}
	}
	return &pb.PartResponse{Response: &pb.PartResponse_Opened{Opened: &pb.Opened{Traits: wire.EncodeTraits(traits)}}}, nil
}
