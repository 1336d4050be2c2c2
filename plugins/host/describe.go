package host

import (
	"context"
	"errors"
	"fmt"
	"slices"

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
	var response *pb.DescribeResponse
	var refusal error
	err = process.call(ctx, pool.patience.limit(0), func() (err error) {
		response, err = process.service.Describe(process.ctx, &pb.DescribeRequest{})
		if status.Code(err) == codes.Unknown {
			refusal, err = errors.New(status.Convert(err).Message()), nil
		}
		return err
	})
	if err = errors.Join(err, refusal); err != nil {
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

func decodeDescription(m *pb.Component) sdk.Description {
	return sdk.Description{
		Kind: sdk.Kind(m.Kind), Name: m.Name, Version: m.Version, Doc: m.Doc,
		Options: wire.Map(m.Options, func(o *pb.Option) sdk.Option {
			return sdk.Option{Name: o.Name, Doc: o.Doc, Default: wire.DecodeValue(o.DefaultValue), Min: o.Min, Max: o.Max, Enum: o.Choices}
		}),
		Traits: wire.DecodeTraits(m.Traits),
	}
}
