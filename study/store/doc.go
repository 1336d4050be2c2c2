// Package store keeps a study's trials in a database that many processes share:
// an SQLite file, which holds one study, or PostgreSQL, which holds many by name.
// Both have the same schema, and run the same statements.
//
// It gives the records no meaning: values are kept by name, so they can be read
// under a study file that has since been edited. Every write raises the store's
// revision, which lets a process fetch only what changed since it last looked.
//
// Nothing that it returns, errors included, prints a password.
//
// Tests start their own PostgreSQL servers: see package pgtest. The hardest is
//
//	go test ./cmd/bolab -run PostgreSQLSwarm
//
// in which 32 runs share a database while they are killed and the server is
// restarted. BOLAB_TEST_SWARM=5 makes it five times as long.
package store
