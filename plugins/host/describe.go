package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// describe asks a plugin for its components.
func describe(ctx context.Context, pool *Pool, p *program) ([]Entry, error) {
	process, err := pool.process(ctx, p)
	if err != nil {
		return nil, err
	}
	response, err := process.describe(ctx, pool.patience.limit(0))
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for _, m := range response.Components {
		entry := Entry{Description: decodeDescription(m), Plugin: p.name, Path: p.path, Digest: p.digest, program: p}
		if err := entry.Check(); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(entries, entry.sameName) {
			return nil, fmt.Errorf("it serves the %s %s twice", entry.Kind, entry.Name)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// describe returns what the process serves, and asks it only once.
func (p *process) describe(ctx context.Context, limit time.Duration) (*pb.DescribeResponse, error) {
	if p.description != nil {
		return p.description, nil
	}
	var refusal error
	err := p.call(ctx, limit, func() (err error) {
		p.description, err = p.service.Describe(p.ctx, &pb.DescribeRequest{})
		if status.Code(err) == codes.Unknown {
			refusal, err = errors.New(status.Convert(err).Message()), nil
		}
		return err
	})
	return p.description, errors.Join(err, refusal)
}

// checkVersion refuses a process that serves another version of e than the one
// that was found, as it does after a change in what the digest does not cover.
func (p *process) checkVersion(ctx context.Context, limit time.Duration, e Entry) error {
	if e.builtin != nil {
		return nil
	}
	response, err := p.describe(ctx, limit)
	if err == nil && !slices.ContainsFunc(response.Components, func(m *pb.Component) bool {
		return m.Kind == string(e.Kind) && m.Name == e.Name && m.Version == e.Version
	}) {
		return fmt.Errorf("its version is no longer %q, so %w", e.Version, errChanged)
	}
	return err
}

func decodeDescription(m *pb.Component) sdk.Description {
	return sdk.Description{
		Kind: sdk.Kind(m.Kind), Name: m.Name, Version: m.Version, Doc: m.Doc,
		Options: wire.Map(m.Options, func(o *pb.Option) sdk.Option {
			return sdk.Option{Name: o.Name, Doc: o.Doc, Default: wire.DecodeValue(o.DefaultValue), Min: o.Min, Max: o.Max, Enum: o.Choices, Path: o.Path}
		}),
		Traits: wire.DecodeTraits(m.Traits),
	}
}
