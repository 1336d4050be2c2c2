package wire

import (
	"strings"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
)

// Text returns s as valid UTF-8, which a message requires of its strings.
func Text(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

// Map returns f of each element, or nil if there are none.
func Map[From, To any](from []From, f func(From) To) []To {
	if len(from) == 0 {
		return nil
	}
	to := make([]To, len(from))
	for i, element := range from {
		to[i] = f(element)
	}
	return to
}

// EncodeTraits returns the message for t.
func EncodeTraits(t core.Traits) *pb.Traits {
	name := func(c core.Capability) string { return string(c) }
	return &pb.Traits{Provides: Map(t.Provides, name), Needs: Map(t.Needs, name)}
}

// DecodeTraits returns the traits in m, known or not.
func DecodeTraits(m *pb.Traits) core.Traits {
	capability := func(name string) core.Capability { return core.Capability(name) }
	return core.Traits{Provides: Map(m.GetProvides(), capability), Needs: Map(m.GetNeeds(), capability)}
}

// EncodeValue returns the message for a float64, an int, a bool or a string.
// Anything else gives an empty one.
func EncodeValue(value any) *pb.Value {
	switch v := value.(type) {
	case float64:
		return &pb.Value{Value: &pb.Value_Number{Number: v}}
	case int:
		return &pb.Value{Value: &pb.Value_Integer{Integer: int64(v)}}
	case bool:
		return &pb.Value{Value: &pb.Value_Flag{Flag: v}}
	case string:
		return &pb.Value{Value: &pb.Value_Text{Text: Text(v)}}
	}
	return &pb.Value{}
}

// DecodeValue returns the float64, int, bool or string in m, or nil.
func DecodeValue(m *pb.Value) any {
	switch v := m.GetValue().(type) {
	case *pb.Value_Number:
		return v.Number
	case *pb.Value_Integer:
		return int(v.Integer)
	case *pb.Value_Flag:
		return v.Flag
	case *pb.Value_Text:
		return v.Text
	}
	return nil
}

// The protocol's enumerations list core's values in the same order, from 1.

func encodeColumn(c core.Column) *pb.Column {
	return &pb.Column{
		Name: Text(c.Name), Kind: pb.ColumnKind(c.Kind) + 1, Levels: int64(c.Levels), Conditional: c.Conditional, Fidelity: c.Fidelity,
	}
}

func decodeColumn(m *pb.Column) core.Column {
	return core.Column{
		Name: m.Name, Kind: core.ColumnKind(m.Kind - 1), Levels: int(m.Levels), Conditional: m.Conditional, Fidelity: m.Fidelity,
	}
}
