// Package pgtest gives a test a PostgreSQL server of its own, and a faulty network to put before it.
//
// The server listens only on a Unix socket in a temporary folder, asks for a
// password, and has PostgreSQL's default settings but for fsync. A test that starts
// one needs "postgres", in the sense of package testneed.
package pgtest
