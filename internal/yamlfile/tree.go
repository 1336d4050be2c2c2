package yamlfile

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

const (
	tooDeep      = "lists and mappings are nested beyond the limit of %d levels"
	bytesInValue = 64 // of text, when counting towards MaxValues
)

type kind uint8

const (
	scalar kind = iota
	list
	mapping
)

// value is a YAML node with its aliases and merge keys expanded.
type value struct {
	file     string
	line     int // of the key, where there is one
	parent   *value
	key      string // within a mapping
	merged   bool   // the key came through <<
	kind     kind
	text     string
	quoted   bool
	children []*value
}

func (v *value) errorf(format string, args ...any) *Error {
	var path []string
	for at := v; at != nil; at = at.parent {
		if at.key != "" {
			path = append(path, clip(at.key))
		}
	}
	slices.Reverse(path)
	return &Error{File: v.file, Line: v.line, Path: strings.Join(path, "."), Err: fmt.Errorf(format, args...)}
}

// blank reports whether nothing was typed.
func (v *value) blank() bool { return v.kind == scalar && !v.quoted && v.text == "" }

// null reports whether v is blank or a word that YAML reads as no value.
func (v *value) null() bool {
	return v.blank() || !v.quoted && (v.text == "~" || strings.EqualFold(v.text, "null"))
}

// String describes v for a message.
func (v *value) String() string {
	switch {
	case v.kind == list:
		return "a list"
	case v.kind == mapping:
		return "keys and values"
	case v.blank():
		return "nothing"
	}
	return fmt.Sprintf("%q", clip(v.text))
}

// builder makes values from the nodes of yaml.v3, whose own decoding is too
// lenient: it truncates 10.7, reads 010 as octal and drops nulls from lists.
type builder struct {
	mistakes
	src     *source
	count   int
	refusal error // a limit was passed
}

func buildTree(src *source, document *yaml.Node) (*value, error) {
	b := builder{src: src}
	root := &value{file: src.name, line: document.Line}
	b.fill(root, document, 0)
	if b.refusal != nil {
		return nil, b.refusal
	}
	return root, b.err()
}

// fill gives v, which has its place, the contents of n.
func (b *builder) fill(v *value, n *yaml.Node, depth int) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	b.count += 1 + (len(v.key)+len(n.Value))/bytesInValue
	switch {
	case b.refusal != nil:
	case depth > MaxDepth:
		b.refusal = b.src.errorf(v.line, tooDeep, MaxDepth)
	case b.count > MaxValues:
		b.refusal = b.src.errorf(v.line, "with its aliases expanded, the file holds more than the limit of %d values", MaxValues)
	case b.tagged(n):
		// YAML would drop the ! from the condition "! (a > b)".
		b.add(v, "YAML reads a leading ! as a tag; put the text in quotes")
	case hasCurlyQuotes(n):
		b.add(v, curlyAdvice, clip(n.Value))
	case n.Kind == yaml.SequenceNode:
		b.fillList(v, n, depth)
	case n.Kind == yaml.MappingNode:
		b.fillMapping(v, n, depth)
	default:
		v.text, v.quoted = n.Value, n.Style != 0
	}
}

// tagged reports whether n has a tag other than those of the plain types.
func (b *builder) tagged(n *yaml.Node) bool {
	if n.Style&yaml.TaggedStyle != 0 {
		return !slices.Contains([]string{"!!str", "!!int", "!!float", "!!bool", "!!seq", "!!map"}, n.Tag)
	}
	return n.Kind == yaml.ScalarNode && b.src.startsWith(n, '!')
}

func (b *builder) fillList(v *value, n *yaml.Node, depth int) {
	v.kind = list
	if slip := listSlip(n); slip != "" {
		b.add(v, "%s", slip)
	}
	for _, item := range n.Content {
		child := &value{file: v.file, line: item.Line, parent: v}
		b.fill(child, item, depth+1)
		v.children = append(v.children, child)
	}
}

func (b *builder) fillMapping(v *value, n *yaml.Node, depth int) {
	v.kind = mapping
	lines := make(map[string]int) // of the keys that are written here
	for i := 0; i < len(n.Content) && b.refusal == nil; i += 2 {
		key, content := n.Content[i], n.Content[i+1]
		child := &value{file: v.file, line: key.Line, parent: v}
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		child.key = key.Value
		b.fill(child, content, depth+1)
		switch {
		case key.Kind != yaml.ScalarNode || key.Value == "":
			b.add(child, "a key must be a name; put text that holds braces or brackets in quotes")
		case i > 0 && child.blank() && splitAtComma(n.Content[i-1], key):
			b.add(v.keyAt(n.Content[i-2]), "%s", commaAdvice(n.Content[i-1].Value+","+key.Value))
		case hasCurlyQuotes(key):
			b.add(child, curlyAdvice, clip(key.Value))
		case key.Tag == "!!merge":
			b.merge(v, child)
		case lines[child.key] > 0:
			b.add(child, givenTwice, lines[child.key])
		default:
			lines[child.key] = child.line
			v.children = append(v.children, child)
		}
	}
	// A written key beats a merged one, and an earlier merge beats a later one.
	v.children = slices.DeleteFunc(v.children, func(child *value) bool {
		beaten := child.merged && lines[child.key] > 0
		lines[child.key] = child.line
		return beaten
	})
}

// keyAt returns the place of one of v's keys.
func (v *value) keyAt(key *yaml.Node) *value {
	return &value{file: v.file, line: key.Line, parent: v, key: key.Value}
}

// merge adds to v the keys of from, a mapping or a list of them.
func (b *builder) merge(v, from *value) {
	sources := []*value{from}
	if from.kind == list {
		sources = from.children
	}
	for _, source := range sources {
		if source.kind != mapping {
			b.add(from, "expected keys and values to merge, found %v", source)
			continue
		}
		for _, child := range source.children {
			child.parent, child.merged = v, true
			v.children = append(v.children, child)
		}
	}
}
