package wire

import (
	"sync"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// codec is gRPC's usual one with other buffers: the usual pool clears a whole
// megabyte, twice, for any message above 32 kB.
type codec struct {
	buffers *bufferPool
}

func newCodec() codec { return codec{&bufferPool{}} }

func (codec) Name() string { return "proto" }

func (c codec) Marshal(v any) (mem.BufferSlice, error) {
	m := v.(proto.Message)
	buffer := c.buffers.Get(proto.Size(m))
	_, err := proto.MarshalOptions{UseCachedSize: true}.MarshalAppend((*buffer)[:0], m)
	return mem.BufferSlice{mem.NewBuffer(buffer, c.buffers)}, err
}

func (c codec) Unmarshal(data mem.BufferSlice, v any) error {
	buffer := data.MaterializeToBuffer(c.buffers)
	defer buffer.Free()
	return proto.Unmarshal(buffer.ReadOnlyData(), v.(proto.Message))
}

// bufferPool reuses buffers without clearing them. As a connection has about
// one message in flight, they all grow to the usual largest size.
type bufferPool struct {
	free sync.Pool
}

func (p *bufferPool) Get(length int) *[]byte {
	if buffer, ok := p.free.Get().(*[]byte); ok && cap(*buffer) >= length {
		*buffer = (*buffer)[:length]
		return buffer
	}
	return new(make([]byte, length, max(length, 4<<10))) // gRPC does not return small ones
}

func (p *bufferPool) Put(buffer *[]byte) {
	if cap(*buffer) <= 2<<20 {
		p.free.Put(buffer)
	}
}
