// This plugin speaks protocol 1, and every later bolab must run it: never edit it.
// It uses only the standard library, so that no SDK, generated code or
// dependency can carry it along with a change. It has no TLS, which Windows needs.
package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	versions := strings.Split(os.Getenv("PLUGIN_PROTOCOL_VERSIONS"), ",")
	if os.Getenv("BOLAB_PLUGIN") != "bolab.plugin" || !slices.Contains(versions, "1") {
		log.Fatal("this plugin needs a bolab that speaks protocol 1")
	}
	listener, err := net.Listen("unix", filepath.Join(os.Getenv("PLUGIN_UNIX_SOCKET_DIR"), "socket"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("1|1|unix|%s|grpc\n", listener.Addr())
	server := http.Server{Handler: http.HandlerFunc(serve), Protocols: new(http.Protocols)}
	server.Protocols.SetUnencryptedHTTP2(true)
	log.Fatal(server.Serve(listener))
}

// serve answers one gRPC call.
func serve(w http.ResponseWriter, r *http.Request) {
	const ok, unimplemented = "0", "12"
	w.Header().Set("Content-Type", "application/grpc")
	w.Header().Set(http.TrailerPrefix+"Grpc-Status", ok)
	switch r.URL.Path {
	case "/bolab.plugin.v1.PluginService/Describe":
		send(w, describe())
	case "/bolab.plugin.v1.PluginService/Part":
		var p part
		for request, open := receive(r.Body); open; request, open = receive(r.Body) {
			send(w, p.answer(request))
		}
	case "/plugin.GRPCController/Shutdown":
		os.Exit(0)
	default:
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", unimplemented)
	}
}

func receive(r io.Reader) (m message, open bool) {
	var prefix [5]byte
	if _, err := io.ReadFull(r, prefix[:]); err != nil {
		return nil, false
	}
	m = make(message, binary.BigEndian.Uint32(prefix[1:]))
	_, err := io.ReadFull(r, m)
	return m, err == nil
}

// send leaves it to the next receive to find that the stream has ended.
func send(w http.ResponseWriter, m message) {
	_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(m))), m...))
	w.(http.Flusher).Flush()
}
