//go:build !unix

package main

func suspendBetweenWrites() {}
