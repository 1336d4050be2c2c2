package yamlfile

import (
	"fmt"
	"slices"
	"strings"
)

// Error is a mistake in a file. Several are combined with errors.Join, so test
// for one with errors.As.
type Error struct {
	File string
	Line int    // from 1; 0 for the file as a whole
	Path string // the keys that lead to the value, joined by dots
	Err  error
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += fmt.Sprint(":", e.Line)
	}
	parts := []string{place, e.Path, e.Err.Error()}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
}

func (e *Error) Unwrap() error { return e.Err }

// Node is a value in a file, with its place. Embedded in a struct, it is the
// value that the struct was read from; as a tagged field or an item, it is a
// value left undecoded.
//
// The Node of something that the file lacks, like the zero Node, is safe to
// use: its errors point at the closest enclosing value.
type Node struct {
	v      *value
	absent bool // v only encloses the place
}

// Map is a mapping whose keys the user chooses, in the file's order.
type Map[T any] []Entry[T]

// Entry is one key of a Map, as typed, and its value.
type Entry[T any] struct {
	Node
	Name  string
	Value T
}

func (Map[T]) isMap() {}

// Key returns the value of the named key, in any letter case if there is no
// exact match.
func (n Node) Key(name string) Node {
	found := Node{v: n.v, absent: true}
	if !n.is(mapping) {
		return found
	}
	for _, child := range n.v.children {
		if child.key == name && !child.merged {
			return Node{v: child}
		}
		if strings.EqualFold(child.key, name) && (found.absent || found.v.merged && !child.merged) {
			found = Node{v: child}
		}
	}
	return found
}

// Has reports whether the file gives the named key. A short form has no keys.
func (n Node) Has(name string) bool { return !n.Key(name).absent }

// Item returns item i of a list, counting from 0.
func (n Node) Item(i int) Node {
	if !n.is(list) || i < 0 || i >= len(n.v.children) {
		return Node{v: n.v, absent: true}
	}
	return Node{v: n.v.children[i]}
}

// Errorf returns an *Error at n. It formats as fmt.Errorf does.
func (n Node) Errorf(format string, args ...any) error {
	if n.v == nil {
		return &Error{Err: fmt.Errorf(format, args...)}
	}
	return n.v.errorf(format, args...)
}

func (n Node) is(k kind) bool { return n.v != nil && !n.absent && n.v.kind == k }
