package sdk

import (
	"context"
	"errors"
	"io"

	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
	"github.com/bolab-project/bolab/plugins/proto/wire"
)

// service answers the calls of a host.
type service struct {
	pb.UnimplementedPluginServiceServer
	components []Component
	// begin is called before any of a component's code.
	begin func()
}

func (s *service) Describe(context.Context, *pb.DescribeRequest) (*pb.DescribeResponse, error) {
	s.begin()
	response := &pb.DescribeResponse{}
	for _, component := range s.components {
		d, err := component.Describe()
		if err != nil {
			return nil, err
		}
		response.Components = append(response.Components, &pb.Component{
			Kind: string(d.Kind), Name: d.Name, Version: d.Version, Doc: d.Doc,
			Options: wire.Map(d.Options, encodeOption),
			Traits:  wire.EncodeTraits(d.Traits),
		})
	}
	return response, nil
}

func encodeOption(o Option) *pb.Option {
	return &pb.Option{Name: o.Name, Doc: o.Doc, DefaultValue: wire.EncodeValue(o.Default), Min: o.Min, Max: o.Max, Choices: o.Enum, Path: o.Path}
}

func (s *service) Part(stream pb.PluginService_PartServer) error {
	s.begin()
	part := session{components: s.components, stream: stream}
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = stream.Send(part.answer(stream.Context(), request))
		}
		if err != nil {
			return err
		}
	}
}
