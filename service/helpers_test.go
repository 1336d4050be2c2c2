package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/host"
)

func TestMain(m *testing.M) {
	host.ServeBuiltin(method.Builtins()...)
	ServeRehearsal()
	os.Exit(m.Run())
}

const (
	token = "a-token-for-the-tests"
	// plain is the least that a study has, and atRandom one that needs no plugin.
	plain    = "seed: 1000\nparameters: {x: {type: float, low: 0, high: 1}}\nobjectives: {y: minimize}\n"
	atRandom = plain + "method: {optimizer: random}\n"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// client uses a service of its own, and checks every exchange against the API's description.
type client struct {
	*testing.T
	service *Service
	config  Config
}

func start(t *testing.T, config Config) *client {
	t.Helper()
	config.Dir, config.Token, config.Log = cmp.Or(config.Dir, filepath.Join(t.TempDir(), "studies")), token, t.Output()
	config.Workers, config.MaxOpen = cmp.Or(config.Workers, 2), cmp.Or(config.MaxOpen, 100)
	config.MaxTrials = cmp.Or(config.MaxTrials, 1000)
	config.Catalog = cmp.Or(config.Catalog, host.NewCatalog(t.Output(), method.Builtins()...))
	s, err := New(context.Background(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { must(0, s.Close()) })
	return &client{t, s, s.config}
}

func (c *client) restart() {
	must(0, c.service.Close())
	*c = *start(c.T, c.config)
}

func (c *client) write(name, text string) string {
	path := filepath.Join(c.config.Dir, name)
	must(0, os.MkdirAll(c.config.Dir, 0o777))
	must(0, os.WriteFile(path, []byte(text), 0o666))
	return path
}

type trial struct {
	Trial, Continues int
	State, Note      string
	Parameters       map[string]any
	Outcomes         map[string]float64
	Feasible         *bool
}

// answer is whatever the service may say.
type answer struct {
	status int
	header http.Header
	text   string

	Error, Stop string
	Remarks     []string
	Trial       trial
	History     []trial
	Studies     []summary
	Next        any
	Predicted   []struct {
		Trial      trial
		Objectives map[string]map[string]float64
	}
	trials []trial
}

// send makes a request such as "POST /v1/studies", with headers as names and values in turn.
func (c *client) send(request, body string, headers ...string) (a answer) {
	c.Helper()
	verb, path, _ := strings.Cut(request, " ")
	r := httptest.NewRequest(verb, "http://localhost:8421"+path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	w := httptest.NewRecorder()
	c.service.ServeHTTP(w, r)
	a.status, a.header, a.text = w.Code, w.Header(), string(must(io.ReadAll(w.Body)))
	if a.header.Get("Content-Type") == "application/json" {
		must(0, json.Unmarshal([]byte(a.text), &a))
		var list struct{ Trials []trial }
		if json.Unmarshal([]byte(a.text), &list) == nil {
			a.trials = list.Trials
		}
	}
	if err := checkExchange(verb, r.URL, body, a); err != nil {
		c.Errorf("%s: the description disagrees: %v", request, err)
	}
	return a
}

// do is like send for a request on a study, such as "POST a/ask", which must succeed.
func (c *client) do(request, body string, headers ...string) answer {
	c.Helper()
	a := c.send(strings.Replace(request, " ", " /v1/studies/", 1), body, headers...)
	if a.status != http.StatusOK {
		c.Errorf("%s %s: %d %s", request, body, a.status, a.text)
	}
	return a
}

// refused is like do for a request that must fail.
func (c *client) refused(request, body string, status int, reason string) {
	c.Helper()
	c.expect(c.send(strings.Replace(request, " ", " /v1/studies/", 1), body), status, reason)
}

func (c *client) expect(a answer, status int, reason string) {
	c.Helper()
	if a.status != status || !strings.Contains(a.Error, reason) {
		c.Errorf("got %d %.300s, want %d with %q", a.status, a.text, status, reason)
	}
}

func quoted(text string) string { return string(must(json.Marshal(text))) }

// try sends a definition that is JSON, or else YAML.
func (c *client) try(name, definition string) answer {
	c.Helper()
	if !json.Valid([]byte(definition)) {
		definition = quoted(definition)
	}
	return c.send("POST /v1/studies", fmt.Sprintf(`{"name": %s, "definition": %s}`, quoted(name), definition))
}

func (c *client) create(name, definition string) {
	c.Helper()
	if a := c.try(name, definition); a.status != http.StatusCreated {
		c.Fatalf("creating %s: %d %s", name, a.status, a.text)
	}
}

// step asks for a trial of a study like plain and tells its result, and returns its x.
func (c *client) step(name string) float64 {
	c.Helper()
	for _, t := range c.do("POST "+name+"/ask", "").trials {
		x := t.Parameters["x"].(float64)
		c.do(fmt.Sprintf("POST %s/trials/%d/tell", name, t.Trial), fmt.Sprintf(`{"value": %v}`, (x-0.3)*(x-0.3)))
		return x
	}
	c.Errorf("%s gave no trial", name)
	return 0
}

// equal compares a value's printed form.
func (c *client) equal(got any, want string) {
	c.Helper()
	if fmt.Sprint(got) != want {
		c.Errorf("got %v, want %s", got, want)
	}
}

func numbers(trials []trial) (numbers []int) {
	for _, t := range trials {
		numbers = append(numbers, t.Trial)
	}
	return numbers
}
