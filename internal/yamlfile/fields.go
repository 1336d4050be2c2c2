package yamlfile

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// Defaulter is implemented by types that do not start from zero. SetDefaults is
// called on each list item, Map value and pointer target that the decoder
// creates, before the file's values are stored in it.
type Defaulter interface {
	SetDefaults()
}

// newValue returns a settable value of type t that holds its defaults.
func newValue(t reflect.Type) reflect.Value {
	p := reflect.New(t)
	if d, ok := p.Interface().(Defaulter); ok {
		d.SetDefaults()
	}
	return p.Elem()
}

// rules are what a field's tags ask of its value.
type rules struct {
	required, single bool
	enum             []string
	min, max, above  *float64
}

// forItems returns the rules that pass from a list or a Map to its values.
func (r rules) forItems() rules {
	r.required, r.single = false, false
	return r
}

// field is a tagged field of a struct.
type field struct {
	rules
	name, doc string
	index     []int
}

// layout is the meaning of a struct's tags.
type layout struct {
	fields      []*field
	names       []string // of fields
	short, rest *field
	nodes       [][]int // indexes of the embedded Nodes
}

func layoutOf(t reflect.Type) *layout {
	l := new(layout)
	l.add(t, nil)
	return l
}

func (l *layout) add(t reflect.Type, outer []int) {
	for sf := range t.Fields() {
		index := append(outer[:len(outer):len(outer)], sf.Index...)
		_, tagged := sf.Tag.Lookup("yaml")
		switch {
		case tagged:
			l.addField(sf.Tag, index)
		case sf.Anonymous && isNode(sf.Type):
			l.nodes = append(l.nodes, index)
		case sf.Anonymous && sf.Type.Kind() == reflect.Struct:
			l.add(sf.Type, index)
		}
	}
}

func (l *layout) addField(tag reflect.StructTag, index []int) {
	words := strings.Split(tag.Get("yaml"), ",")
	f := &field{name: words[0], doc: tag.Get("doc"), index: index}
	f.min, f.max, f.above = limit(tag, "min"), limit(tag, "max"), limit(tag, "above")
	if enum, ok := tag.Lookup("enum"); ok {
		f.enum = strings.Split(enum, ",")
	}
	for _, option := range words[1:] {
		switch option {
		case "required":
			f.required = true
		case "single":
			f.single = true
		case "short":
			l.short = f
		case "rest":
			l.rest = f
		default:
			panic(fmt.Sprintf("yamlfile: unknown option in tag %s", tag))
		}
	}
	if f != l.rest && f.name != "-" {
		l.fields, l.names = append(l.fields, f), append(l.names, f.name)
	}
}

func limit(tag reflect.StructTag, name string) *float64 {
	text, ok := tag.Lookup(name)
	if !ok {
		return nil
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("yamlfile: bad %s in tag %s", name, tag))
	}
	return &x
}

func isNode(t reflect.Type) bool     { return t == reflect.TypeFor[Node]() }
func isDuration(t reflect.Type) bool { return t == reflect.TypeFor[time.Duration]() }

func isMap(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Implements(reflect.TypeFor[interface{ isMap() }]())
}

func isList(t reflect.Type) bool {
	return t.Kind() == reflect.Array || t.Kind() == reflect.Slice && !isMap(t)
}

// valueType returns T for the type Map[T].
func valueType(t reflect.Type) reflect.Type {
	f, _ := t.Elem().FieldByName("Value")
	return f.Type
}

func unsupported(t reflect.Type) string { return "yamlfile: unsupported type " + t.String() }
