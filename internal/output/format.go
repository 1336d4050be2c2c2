package output

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Format is a way to print records. It is a [pflag.Value].
type Format string

// The formats.
const (
	Table Format = "table"
	CSV   Format = "csv"
	JSON  Format = "json"
)

// Flag adds --format to flags, and returns where its value will be.
func Flag(flags *pflag.FlagSet) *Format {
	format := Table
	flags.Var(&format, "format", "how to print the records")
	return &format
}

// Set chooses the named format, in any letter case.
func (f *Format) Set(name string) error {
	format := Format(strings.ToLower(name))
	if !slices.Contains([]Format{Table, CSV, JSON}, format) {
		return errors.New("expected table, csv or json")
	}
	*f = format
	return nil
}

func (f *Format) String() string { return string(*f) }

// Type lists the formats, for the flag's help.
func (*Format) Type() string { return "table|csv|json" }
