package wire

import (
	"context"
	"math"
	"net"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
)

const (
	// window is the flow-control window. A fixed one spares the pings with
	// which gRPC would otherwise measure the connection after each message.
	window = 16 << 20
	// buffer lets a screening batch pass in one system call.
	buffer = 256 << 10
)

// Handshake identifies version 1 of the protocol.
func Handshake() plugin.HandshakeConfig {
	return plugin.HandshakeConfig{ProtocolVersion: 1, MagicCookieKey: "BOLAB_PLUGIN", MagicCookieValue: "bolab.plugin"}
}

// DialOptions returns the host's settings for a connection, to follow those of go-plugin.
func DialOptions(tls bool) []grpc.DialOption {
	options := []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.ForceCodecV2(newCodec())),
		grpc.WithStaticStreamWindowSize(window),
		grpc.WithStaticConnWindowSize(window),
		grpc.WithReadBufferSize(buffer),
		grpc.WithWriteBufferSize(buffer),
		grpc.WithDisableRetry(),
		grpc.WithIdleTimeout(0),
	}
	if !tls {
		options = append(options, grpc.WithTransportCredentials(plainText{insecure.NewCredentials()}))
	}
	return options
}

// ServerOptions returns a plugin's settings for a connection, to precede those
// of go-plugin, which may call for TLS.
func ServerOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.Creds(plainText{insecure.NewCredentials()}),
		grpc.ForceServerCodecV2(newCodec()),
		grpc.StaticStreamWindowSize(window),
		grpc.StaticConnWindowSize(window),
		grpc.ReadBufferSize(buffer),
		grpc.WriteBufferSize(buffer),
		grpc.MaxRecvMsgSize(math.MaxInt32),
	}
}

// plainText adds no security. Credentials are just the one place where both
// ends of go-plugin let us at the connection.
type plainText struct {
	credentials.TransportCredentials
}

func (p plainText) ClientHandshake(_ context.Context, _ string, conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	return p.ServerHandshake(conn)
}

func (p plainText) ServerHandshake(conn net.Conn) (net.Conn, credentials.AuthInfo, error) {
	conn, err := quiet(conn)
	if err != nil {
		return nil, nil, err
	}
	return p.TransportCredentials.ServerHandshake(conn)
}

func (p plainText) Clone() credentials.TransportCredentials { return p }

// PluginName is the service's key in a set of go-plugin.
const PluginName = "bolab"

// Plugins returns the service in the form that go-plugin takes. A host passes nil.
func Plugins(server pb.PluginServiceServer) plugin.PluginSet {
	return plugin.PluginSet{PluginName: service{server: server}}
}

type service struct {
	plugin.NetRPCUnsupportedPlugin
	server pb.PluginServiceServer
}

func (s service) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	pb.RegisterPluginServiceServer(server, s.server)
	return nil
}

func (service) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pb.NewPluginServiceClient(conn), nil
}
