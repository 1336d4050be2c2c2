// Package store keeps one study's trials in a database that many processes share.
//
// It gives the records no meaning: values are kept by name, so they can be read
// under a study file that has since been edited. Every write raises the store's
// revision, which lets a process fetch only what changed since it last looked.
package store
