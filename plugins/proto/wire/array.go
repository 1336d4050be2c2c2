package wire

import (
	"cmp"
	"fmt"
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/bolab-project/bolab/core"
	pb "github.com/bolab-project/bolab/plugins/proto/pluginv1"
)

// Arrays travel as they lie in memory, so a big-endian build must not compile.
var _ = map[bool]struct{}{true: {}, cpu.IsBigEndian: {}}

// Bytes returns the memory of values, which is their packed form.
func Bytes[T float64 | bool](values []T) []byte {
	var one T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(one)))
}

// Decoder reads arrays and keeps the first fault that it meets, so that a
// message can be read in one expression.
type Decoder struct {
	Err error
}

func (d *Decoder) failf(format string, args ...any) {
	d.Err = cmp.Or(d.Err, fmt.Errorf(format, args...))
}

// Floats returns the numbers in packed, or nil if there are none.
func (d *Decoder) Floats(name string, packed []byte) []float64 {
	if len(packed)%8 != 0 {
		d.failf("%s has %d bytes, which is not a whole number of float64 values", name, len(packed))
		return nil
	}
	if len(packed) == 0 {
		return nil
	}
	if start := unsafe.Pointer(&packed[0]); uintptr(start)%8 == 0 {
		return unsafe.Slice((*float64)(start), len(packed)/8)
	}
	values := make([]float64, len(packed)/8)
	copy(Bytes(values), packed)
	return values
}

func encodePoints(p core.Points) *pb.Points {
	if p.Dim == 0 && len(p.Data) == 0 {
		return nil
	}
	return &pb.Points{Dim: uint32(p.Dim), Data: Bytes(p.Data), Inactive: Bytes(p.Inactive)}
}

func (d *Decoder) points(name string, m *pb.Points) core.Points {
	p := core.Points{Dim: int(m.GetDim()), Data: d.Floats(name, m.GetData())}
	if p.Len()*p.Dim != len(p.Data) {
		d.failf("%s has %d values, which do not make rows of %d", name, len(p.Data), p.Dim)
	}
	if marks := m.GetInactive(); len(marks) > 0 {
		if len(marks) != len(p.Data) {
			d.failf("%s has %d values but %d inactive marks", name, len(p.Data), len(marks))
		}
		p.Inactive = make([]bool, len(marks))
		for i, mark := range marks {
			p.Inactive[i] = mark != 0
		}
	}
	return p
}
