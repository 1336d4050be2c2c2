package yamlfile

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/spelling"
)

// Decode stores n in the value that into points to, by the same rules as Load.
// It does nothing if the file lacks n.
func (n Node) Decode(into any) error {
	if n.v == nil || n.absent {
		return nil
	}
	d := decoder{layouts: make(map[reflect.Type]*layout)}
	d.decode(n.v, reflect.ValueOf(into).Elem(), rules{})
	return d.err()
}

type decoder struct {
	mistakes
	layouts map[reflect.Type]*layout
}

func (d *decoder) layout(t reflect.Type) *layout {
	if d.layouts[t] == nil {
		d.layouts[t] = layoutOf(t)
	}
	return d.layouts[t]
}

func (d *decoder) decode(v *value, out reflect.Value, r rules) {
	switch t := out.Type(); {
	case d.more:
	case isNode(t):
		out.Set(reflect.ValueOf(Node{v: v}))
	case t.Kind() == reflect.Pointer:
		d.decodePointer(v, out, r)
	case t.Kind() == reflect.Struct:
		d.decodeStruct(v, out)
	case isMap(t):
		if d.expectMapping(v, nil) {
			d.decodeEntries(v.children, out, r)
			d.checkFilled(v, len(v.children), r)
		}
	case isList(t):
		d.decodeList(v, out, r)
	default:
		if err := setScalar(v, out, r); err != nil {
			d.add(v, "%w", err)
		}
	}
}

func (d *decoder) decodePointer(v *value, out reflect.Value, r rules) {
	if v.null() && !v.blank() && !r.required {
		out.SetZero()
		return
	}
	target := newValue(out.Type().Elem())
	if !out.IsNil() {
		target.Set(out.Elem()) // a copy, since a default may be shared
	}
	d.decode(v, target, r)
	out.Set(target.Addr())
}

// expectMapping reports whether v is a mapping, and otherwise says how to write one, with its keys if they are fixed.
func (d *decoder) expectMapping(v *value, keys []string) bool {
	if v.kind == mapping || v.null() {
		return true
	}
	advice := "; write them as {key: value}"
	if len(keys) > 0 {
		advice += ", with keys among " + spelling.List(keys)
	}
	d.add(v, "expected keys and values, found %v%s", v, cmp.Or(colonAdvice(v.text), advice))
	return false
}

func colonAdvice(text string) string {
	if strings.Contains(text, ":") {
		return "; put a space after the colon"
	}
	return ""
}

func (d *decoder) checkFilled(v *value, n int, r rules) {
	if r.required && n == 0 {
		d.add(v, "must not be empty")
	}
}

func (d *decoder) decodeEntries(values []*value, out reflect.Value, r rules) {
	out.Set(reflect.MakeSlice(out.Type(), len(values), len(values)))
	t := valueType(out.Type())
	for i, v := range values {
		entry := out.Index(i)
		entry.FieldByName("Node").Set(reflect.ValueOf(Node{v: v}))
		entry.FieldByName("Name").SetString(v.key)
		target := entry.FieldByName("Value")
		target.Set(newValue(t))
		d.decode(v, target, r.forItems())
	}
}

func (d *decoder) decodeList(v *value, out reflect.Value, r rules) {
	t, items := out.Type(), v.children
	switch {
	case v.null():
	case r.single && lacksBrackets(v):
		d.add(v, "%v has a comma; write a list in brackets, as in [a, b], a number with a decimal point, or one text in quotes", v)
		return
	case r.single && isOneItem(v, t.Elem()):
		items = []*value{v}
	case v.kind != list:
		d.add(v, "expected a list such as [a, b], found %v", v)
		return
	}
	if t.Kind() == reflect.Slice {
		out.Set(reflect.MakeSlice(t, len(items), len(items)))
		d.checkFilled(v, len(items), r)
	} else if len(items) != t.Len() {
		d.add(v, "expected a list of %d items, found %d", t.Len(), len(items))
		return
	}
	for i, item := range items {
		if item.blank() || item.null() && t.Elem().Kind() != reflect.String && !isNode(t.Elem()) {
			d.add(item, "item %d has no value; fill it in or remove it", i+1)
			continue
		}
		out.Index(i).Set(newValue(t.Elem()))
		d.decode(item, out.Index(i), r.forItems())
	}
}

// isOneItem reports whether v is shaped like one item, not like a list of them.
func isOneItem(v *value, item reflect.Type) bool {
	if v.kind != list {
		return true
	}
	return isList(item) && len(v.children) > 0 && isOneItem(v.children[0], item.Elem())
}

func (d *decoder) decodeStruct(v *value, out reflect.Value) {
	l := d.layout(out.Type())
	d.place(out, Node{v: v})
	given := make([]*value, len(l.fields))
	var unknown []*value
	switch {
	case l.short != nil && v.kind != mapping && !v.null():
		given[slices.Index(l.fields, l.short)] = v
	case d.expectMapping(v, l.names):
		unknown = d.match(v.children, l.names, given)
	default:
		return
	}
	var meant []string
	if l.rest != nil {
		d.decodeEntries(unknown, out.FieldByIndex(l.rest.index), l.rest.rules)
	} else {
		meant = d.refuse(unknown, l)
	}
	for i, f := range l.fields {
		switch {
		case given[i] != nil:
			d.decode(given[i], out.FieldByIndex(f.index), f.rules)
		case f.required && !slices.Contains(meant, f.name):
			d.add(v, "the key %q is missing", f.name)
		}
	}
}

// place tells a struct where it is, and the structs within it what encloses
// them, in case the file lacks them.
func (d *decoder) place(out reflect.Value, n Node) {
	if isNode(out.Type()) {
		out.Set(reflect.ValueOf(n))
		return
	}
	l := d.layout(out.Type())
	for _, index := range l.nodes {
		d.place(out.FieldByIndex(index), n)
	}
	for _, f := range l.fields {
		if inner := out.FieldByIndex(f.index); inner.Kind() == reflect.Struct {
			d.place(inner, Node{v: n.v, absent: true})
		}
	}
}

// match sets given[i] to the value whose key is names[i], and returns the others.
func (d *decoder) match(values []*value, names []string, given []*value) (unknown []*value) {
	for _, v := range values {
		switch i := indexFold(names, v.key); {
		case i < 0:
			unknown = append(unknown, v)
		case given[i] == nil || given[i].merged && !v.merged:
			given[i] = v
		case !v.merged:
			d.add(v, givenTwice, given[i].line)
		}
	}
	return unknown
}

// refuse reports unknown keys. It returns the names that they probably stand
// for, so that one slip does not also count as a missing key.
func (d *decoder) refuse(unknown []*value, l *layout) (meant []string) {
	names := l.names
	for _, v := range unknown {
		word, _, _ := strings.Cut(v.key, ":")
		if name, ok := spelling.Nearest(word, names); ok {
			meant = append(meant, name)
		}
		advice := colonAdvice(v.key)
		if advice == "" {
			advice = spelling.Hint(v.key, names)
		}
		at := *v.parent
		at.line, at.merged = v.line, v.merged
		d.add(&at, "unknown key %q%s", clip(v.key), advice)
	}
	return meant
}

func indexFold(names []string, word string) int {
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, word) })
}
