package main

import (
	"encoding/binary"
	"math"
	"slices"
)

// message is an encoded protocol buffer, or the content of a field of bytes.
type message []byte

// The wire types.
const varint, fixed64, delimited, fixed32 = 0, 1, 2, 5

// all returns the content of each field with a number.
func (m message) all(number uint64) (found []message) {
	for len(m) > 0 {
		tag, n := binary.Uvarint(m)
		m = m[n:]
		switch tag & 7 {
		case varint:
			_, n = binary.Uvarint(m)
		case fixed64:
			n = 8
		case fixed32:
			n = 4
		case delimited:
			size, skip := binary.Uvarint(m)
			m, n = m[skip:], int(size)
		}
		if tag>>3 == number {
			found = append(found, m[:n:n])
		}
		m = m[n:]
	}
	return found
}

func (m message) has(number uint64) bool { return m.all(number) != nil }

// at follows field numbers into nested messages, and returns nil for what is absent.
func (m message) at(path ...uint64) message {
	for _, number := range path {
		found := m.all(number)
		if found == nil {
			return nil
		}
		m = found[0]
	}
	return m
}

func (m message) int() int {
	value, _ := binary.Uvarint(m)
	return int(value)
}

func (m message) floats() (values []float64) {
	for bits := range slices.Chunk(m, 8) {
		values = append(values, math.Float64frombits(binary.LittleEndian.Uint64(bits)))
	}
	return values
}

func (m message) float() float64 { return append(m.floats(), 0)[0] }

// rows decodes a Points.
func (m message) rows() [][]float64 {
	return slices.Collect(slices.Chunk(m.at(2).floats(), max(m.at(1).int(), 1)))
}

// field returns a field that holds the given fields or bytes.
func field(number uint64, parts ...message) message {
	content := slices.Concat(parts...)
	return append(binary.AppendUvarint(binary.AppendUvarint(nil, number<<3|delimited), uint64(len(content))), content...)
}

func text(number uint64, value string) message { return field(number, message(value)) }

func integer(number, value uint64) message {
	return binary.AppendUvarint(binary.AppendUvarint(nil, number<<3|varint), value)
}

func double(number uint64, value float64) message {
	return append(binary.AppendUvarint(nil, number<<3|fixed64), pack(value)...)
}

func array(number uint64, values ...float64) message { return field(number, pack(values...)) }

func pack(values ...float64) (m message) {
	for _, value := range values {
		m = binary.LittleEndian.AppendUint64(m, math.Float64bits(value))
	}
	return m
}
