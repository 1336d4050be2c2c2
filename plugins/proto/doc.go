// Package proto holds the contract between bolab and its plugins, in
// bolab/plugin/v1/plugin.proto. Package pluginv1 is generated from it by
// "go generate", and package wire is what the host and the Go SDK share.
package proto

//go:generate go tool -modfile=tools/go.mod buf lint
//go:generate go tool -modfile=tools/go.mod buf generate
