package inventory

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Write prints entries: for a terminal as an outline, in CSV as a row per
// option, and in JSON as an object per component.
func Write(w io.Writer, entries []host.Entry, format output.Format) error {
	switch format {
	case output.CSV:
		return records(entries).Write(w, format)
	case output.JSON:
		return writeJSON(w, entries)
	}
	_, err := io.WriteString(w, outline(entries))
	return err
}

func outline(entries []host.Entry) string {
	var blocks []string
	for _, e := range entries {
		head := fmt.Sprintf("%s %s", e.Kind, e.Name)
		if e.Path != "" {
			head += " (" + e.Path + ")"
		}
		block := output.Harmless(head) + "\n" + wrap(summary(e), "  ")
		for _, o := range e.Options {
			block += wrap(fmt.Sprintf("%s = %s (%s)", o.Name, defaultOf(o), limits(o)), "    ") + wrap(o.Doc, "        ")
		}
		blocks = append(blocks, block)
	}
	return strings.Join(blocks, "\n")
}

// wrap returns text as indented lines that fit a terminal.
func wrap(text, indent string) string {
	const width = 80
	var lines, line string
	for _, word := range strings.Fields(text) {
		if line != "" && len(indent+line+word) >= width {
			lines, line = lines+indent+line[1:]+"\n", ""
		}
		line += " " + output.Harmless(word)
	}
	if line == "" {
		return ""
	}
	return lines + indent + line[1:] + "\n"
}

func records(entries []host.Entry) output.Records {
	r := output.Records{Columns: output.Columns("kind", "name", "provides", "needs", "option", "type", "default", "min", "max", "choices", "doc")}
	for _, e := range entries {
		provides, needs := strings.Join(words(e.Traits.Provides), " "), strings.Join(words(e.Traits.Needs), " ")
		r.Add(string(e.Kind), e.Name, provides, needs, nil, nil, nil, nil, nil, nil, e.Doc)
		for _, o := range e.Options {
			r.Add(string(e.Kind), e.Name, nil, nil, o.Name, o.Type(), o.Default, cell(o.Min), cell(o.Max), strings.Join(o.Enum, " "), o.Doc)
		}
	}
	return r
}

func cell(limit *float64) any {
	if limit == nil {
		return nil
	}
	return *limit
}

type jsonComponent struct {
	Kind     sdk.Kind     `json:"kind"`
	Name     string       `json:"name"`
	Version  string       `json:"version,omitempty"`
	Path     string       `json:"path,omitempty"`
	Doc      string       `json:"doc"`
	Provides []string     `json:"provides"`
	Needs    []string     `json:"needs"`
	Options  []jsonOption `json:"options"`
}

type jsonOption struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Default any      `json:"default"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Doc     string   `json:"doc"`
}

func writeJSON(w io.Writer, entries []host.Entry) error {
	components := []jsonComponent{}
	for _, e := range entries {
		c := jsonComponent{e.Kind, e.Name, e.Version, e.Path, e.Doc, words(e.Traits.Provides), words(e.Traits.Needs), []jsonOption{}}
		for _, o := range e.Options {
			c.Options = append(c.Options, jsonOption{o.Name, o.Type(), o.Default, o.Min, o.Max, o.Enum, o.Doc})
		}
		components = append(components, c)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(components)
}
