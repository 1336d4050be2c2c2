package service

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

var api = sync.OnceValue(func() (api object) {
	must(0, json.Unmarshal(must(json.Marshal(must(describeAPI()))), &api))
	return api
})

// at returns the part of the description that some keys lead to, or nil.
func at(from any, keys ...string) object {
	part, _ := from.(object)
	if ref, ok := part["$ref"].(string); ok {
		part = at(api(), strings.Split(ref, "/")[1:]...)
	}
	if len(keys) == 0 || part == nil {
		return part
	}
	return at(part[keys[0]], keys[1:]...)
}

func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}

// checkExchange returns an error unless an answer, and the request that succeeded, are as described.
func checkExchange(verb string, address *url.URL, body string, a answer) error {
	var operation object
	for path := range at(api(), "paths") {
		if regexp.MustCompile("^" + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "[^/]+") + "$").MatchString(address.EscapedPath()) {
			operation = at(api(), "paths", path, strings.ToLower(verb))
		}
	}
	response := at(operation, "responses", fmt.Sprint(a.status))
	switch {
	case a.status >= 400:
		response = at(api(), "components", "responses", "Failure")
		if !strings.Contains(response["description"].(string), fmt.Sprint(a.status)) {
			return fmt.Errorf("it lacks the status %d", a.status)
		}
		return conforms(a.text, response)
	case !strings.HasPrefix(address.Path, "/v1/"):
		return nil
	case response == nil:
		return fmt.Errorf("it lacks the operation, or its status %d", a.status)
	}
	for name := range address.Query() {
		if !slices.ContainsFunc(listOf(operation["parameters"]), func(p any) bool { return at(p)["name"] == name }) {
			return fmt.Errorf("it lacks the parameter %s", name)
		}
	}
	if at(response, "content", "text/html") != nil {
		a.text = ""
	}
	return errors.Join(conforms(body, at(operation, "requestBody")), conforms(a.text, response))
}

func conforms(text string, message object) error {
	if text == "" {
		return nil
	}
	var value any
	must(0, json.Unmarshal([]byte(text), &value))
	return validate(value, at(message, "content", "application/json", "schema"))
}

// validate knows the part of JSON Schema that gives shapes, and takes a key that is not described for a mistake.
func validate(value any, described any) (err error) {
	schema := at(described)
	if schema == nil {
		return fmt.Errorf("%.80v is not described", fmt.Sprint(value))
	}
	if forms := listOf(schema["anyOf"]); forms != nil && !slices.ContainsFunc(forms, func(form any) bool { return validate(value, form) == nil }) {
		return fmt.Errorf("%v has none of the forms", value)
	}
	types := listOf(schema["type"])
	if enum := listOf(schema["enum"]); enum != nil && !slices.Contains(enum, value) ||
		types != nil && !slices.ContainsFunc(typesOf(value), func(name any) bool { return slices.Contains(types, name) }) {
		return fmt.Errorf("%v is not %v", value, schema)
	}
	if items, ok := value.([]any); ok && types != nil {
		for _, item := range items {
			err = errors.Join(err, validate(item, schema["items"]))
		}
	}
	if members, ok := value.(object); ok && types != nil {
		for _, key := range listOf(schema["required"]) {
			if _, ok := members[key.(string)]; !ok {
				return fmt.Errorf("%v lacks %s", value, key)
			}
		}
		for key, member := range members {
			own, ok := at(schema, "properties")[key]
			if !ok {
				own = schema["additionalProperties"]
			}
			if mistake := validate(member, own); mistake != nil {
				return fmt.Errorf("%s: %w", key, mistake)
			}
		}
	}
	return err
}

func typesOf(value any) []any {
	if x, ok := value.(float64); ok && x == math.Trunc(x) {
		return []any{"number", "integer"}
	}
	names := object{"float64": "number", "string": "string", "bool": "boolean", "<nil>": "null", "[]interface {}": "array", "map[string]interface {}": "object"}
	return []any{names[fmt.Sprintf("%T", value)]}
}

func TestDescriptionListsTheRoutes(t *testing.T) {
	c := start(t, Config{})
	var described, handled []string
	for path, item := range at(api(), "paths") {
		for verb := range at(item) {
			if verb != "parameters" {
				described = append(described, strings.ToUpper(verb)+" "+path)
			}
		}
	}
	for path, methods := range c.service.routes() {
		for verb := range methods {
			handled = append(handled, verb+" "+path)
		}
	}
	slices.Sort(described)
	slices.Sort(handled)
	c.equal(described, fmt.Sprint(handled))
	if served := c.send("GET /openapi.json", "", "Authorization", ""); !strings.Contains(served.text, `"openapi":"3.1.0"`) {
		t.Errorf("got %.200s", served.text)
	}
}

func TestHandlersKnowEveryDescribedKey(t *testing.T) {
	c := start(t, Config{})
	c.create("a", atRandom)
	c.step("a")
	for path, item := range at(api(), "paths") {
		for verb, operation := range at(item) {
			for key := range at(operation, "requestBody", "content", "application/json", "schema", "properties") {
				// No key takes an empty list.
				a := c.send(strings.ToUpper(verb)+" "+strings.NewReplacer("{study}", "a", "{trial}", "1").Replace(path), fmt.Sprintf(`{%q: []}`, key))
				if a.status != 400 || strings.Contains(a.Error, "unknown field") {
					t.Errorf("%s %s with %s: %s", verb, path, key, a.text)
				}
			}
		}
	}
}

func TestValidate(t *testing.T) {
	for text, sound := range map[string]bool{
		`{"trial": 1, "state": "lost", "parameters": {"x": "a"}, "outcomes": {}}`:      true,
		`{"trial": 1.5, "state": "lost", "parameters": {}, "outcomes": {}}`:            false,
		`{"trial": 1, "state": "gone", "parameters": {}, "outcomes": {}}`:              false,
		`{"trial": 1, "state": "lost", "parameters": {}}`:                              false,
		`{"trial": 1, "state": "lost", "parameters": {}, "outcomes": {}, "more": "x"}`: false,
	} {
		var value any
		must(0, json.Unmarshal([]byte(text), &value))
		if err := validate(value, at(api(), "components", "schemas", "Trial")); (err == nil) != sound {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// A new key within those that may be sent must be looked at before it is added here: it must not lead to a path or a command.
func TestSendableKeysAreKnown(t *testing.T) {
	found := map[string]bool{}
	var visit func(any)
	visit = func(schema any) {
		for key, part := range at(schema, "properties") {
			found[key] = found[key] || part != false
			visit(part)
		}
		for _, key := range []string{"anyOf", "items", "additionalProperties"} {
			for _, part := range listOf(at(schema)[key]) {
				visit(part)
			}
		}
	}
	visit(at(api(), "components", "schemas", "StudyFile"))
	maps.DeleteFunc(found, func(_ string, allowed bool) bool { return !allowed })
	const want = "acquisition assume batch budget center confidence constraints cost cost_aware design escape eta fidelity goal high iterations literal log low " +
		"method name noisy objectives optimizer outcomes parameters patience points prior priors reference restarts samples schedule search " +
		"seed step stop surrogate target time trust_region type values when"
	if got := strings.Join(slices.Sorted(maps.Keys(found)), " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
