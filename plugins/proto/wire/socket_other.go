//go:build !linux

package wire

import "net"

func quiet(conn net.Conn) (net.Conn, error) { return conn, nil }
