package service

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// sendable lists the keys that a definition may have if it comes in a request. None leads to a path or a command.
func sendable() []string {
	return []string{"seed", "budget", "parameters", "objectives", "outcomes", "constraints", "fidelity", "noisy", "stop", "method"}
}

// sentName stands for the file in messages about a definition.
const sentName = "definition"

const noPath = "the service takes no plugin's path; it uses those that its BOLAB_PLUGIN_PATH finds by name"

// maxDesign limits the starting points of a definition that is sent.
const maxDesign = 10_000

// textOf returns the study file for a definition, which is a JSON object or else YAML in a string.
func textOf(definition json.RawMessage) ([]byte, error) {
	var text string
	if json.Unmarshal(definition, &text) == nil && text != "" {
		return []byte(text), nil
	}
	if !bytes.HasPrefix(definition, []byte("{")) {
		return nil, malformed("definition must be an object with the keys of a study file, or such a file's text")
	}
	decoder := json.NewDecoder(bytes.NewReader(definition))
	decoder.UseNumber()
	root, err := nodeOf(decoder, 0)
	if err != nil {
		return nil, malformed("definition: %w", err)
	}
	var file bytes.Buffer
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	err = encoder.Encode(root)
	return file.Bytes(), err
}

// nodeOf reads a JSON value, and keeps the order of its keys and the spelling of its numbers.
func nodeOf(decoder *json.Decoder, depth int) (*yaml.Node, error) {
	if depth > yamlfile.MaxDepth {
		return nil, fmt.Errorf("it is nested beyond the limit of %d levels", yamlfile.MaxDepth)
	}
	token, err := decoder.Token()
	switch value := token.(type) {
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}, err
	case string:
		node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
		if value == "<<" || strings.ContainsAny(value, "\n\r") {
			node.Style = yaml.DoubleQuotedStyle
		}
		return node, nil
	case bool, json.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(value)}, nil
	}
	node := &yaml.Node{Kind: yaml.MappingNode}
	if token == json.Delim('[') {
		node.Kind = yaml.SequenceNode
	}
	if depth > 1 {
		node.Style = yaml.FlowStyle
	}
	for decoder.More() {
		child, err := nodeOf(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = decoder.Token()
	return node, err
}

// sent is as much of a study file as decides whether it may come in a request. It is read
// by the loader that reads the file itself, so that no spelling means one thing here and another there.
type sent struct {
	Budget      int                         `yaml:"budget"`
	Parameters  yamlfile.Map[yamlfile.Node] `yaml:"parameters"`
	Constraints []string                    `yaml:"constraints,single"`
	Method      method.Definition           `yaml:"method"`
	Others      yamlfile.Map[yamlfile.Node] `yaml:",rest"`
}

// vet reads a study file, and returns an error unless it may come in a request.
func vet(ctx context.Context, catalog *host.Catalog, text []byte) (s sent, err error) {
	if err := yamlfile.Parse(sentName, text, &s); err != nil {
		return s, err
	}
	keys := sendable()
	for _, entry := range s.Others {
		if !slices.Contains(keys, strings.ToLower(entry.Name)) {
			return s, entry.Errorf("the service does not take this key%s", spelling.Hint(entry.Name, keys))
		}
	}
	switch c := withPath(s.Method); {
	case c != nil:
		return s, c.Key("plugin").Errorf(noPath)
	case s.Budget > maxLength:
		return s, &yamlfile.Error{File: sentName, Path: "budget", Err: fmt.Errorf("the service takes at most %d", maxLength)}
	case s.Method.Design.Points > maxDesign:
		return s, s.Method.Key("design").Errorf("the service takes at most %d points", maxDesign)
	}
	return s, refuseFreeText(ctx, catalog, s.Method)
}

func componentsOf(m method.Definition) map[sdk.Kind]*method.Component {
	return map[sdk.Kind]*method.Component{sdk.KindSurrogate: m.Surrogate, sdk.KindAcquisition: m.Acquisition, sdk.KindOptimizer: m.Optimizer}
}

// withPath returns a component that is given by its plugin's path, or nil.
func withPath(m method.Definition) *method.Component {
	for _, c := range componentsOf(m) {
		if c != nil && c.Plugin != "" {
			return c
		}
	}
	return nil
}

// refusePathAsName refuses an unknown name that looks like a path, for which the catalog would advise the key plugin.
func refusePathAsName(ctx context.Context, catalog *host.Catalog, m method.Definition) error {
	for kind, c := range componentsOf(m) {
		if c == nil || !strings.ContainsAny(c.Name, `./\`) {
			continue
		}
		if _, err := catalog.Resolve(ctx, host.Ref{Kind: kind, Name: c.Name}); err != nil {
			return c.Errorf("unknown %s %q, and %s", kind, c.Name, noPath)
		}
	}
	return nil
}

// refuseFreeText refuses the options that take any text, which an installed plugin might use as a path or a command.
func refuseFreeText(ctx context.Context, catalog *host.Catalog, m method.Definition) error {
	entries, err := catalog.List(ctx, "")
	components := componentsOf(m)
	for _, entry := range entries {
		c := components[entry.Kind]
		if c == nil || c.Name != "" && !mayMean(c.Name, entry.Name) {
			continue
		}
		for _, declared := range entry.Options {
			i := slices.IndexFunc(c.Options, func(given yamlfile.Entry[yamlfile.Node]) bool { return mayMean(given.Name, declared.Name) })
			if i >= 0 && declared.Type() == "string" && len(declared.Enum) == 0 {
				return c.Options[i].Errorf("the service takes no option that can be any text, as that might be a path")
			}
		}
	}
	return err
}

func mayMean(word, name string) bool { return spelling.Listed(word, []string{name}) == name }

// hasExpressions reports whether there is a condition or a constraint.
func (s sent) hasExpressions() bool {
	return len(s.Constraints) > 0 || slices.ContainsFunc(s.Parameters, func(p yamlfile.Entry[yamlfile.Node]) bool { return p.Value.Has("when") })
}
