package host

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Ref is a user's way to name a component.
type Ref struct {
	Kind sdk.Kind
	// Name may be empty if Plugin serves one component of the kind.
	Name string
	// Plugin is the path of a program, a Python file, or a folder with a
	// plugin.py or a Go main package. If it is empty, Name is looked up in
	// BOLAB_PLUGIN_PATH and then among the built-ins.
	Plugin string
}

// Entry is a component that has been found.
type Entry struct {
	sdk.Description
	// Plugin is the short name of the plugin that serves the component.
	Plugin string
	// Path is the plugin's absolute path, and Digest is the SHA-256 of its
	// content, less a script's comments, in hexadecimal. Both are empty for a built-in.
	Path, Digest string
	// Dir is where the paths among its options start, or empty for the working folder.
	Dir string

	program *program
	builtin *sdk.Component
}

// String names the component and its plugin.
func (e Entry) String() string { return fmt.Sprintf("%s %s (plugin %s)", e.Kind, e.Name, e.Plugin) }

// Spec is a component with checked options, from which a [Pool] makes parts.
type Spec struct {
	Entry
	// Values holds every option, with the defaults filled in.
	Values sdk.Options
	// Traits are those under these options.
	Traits core.Traits
}

// Paths returns the options that name a file or a folder, as absolute paths. Values keeps them
// as they were typed, so that results do not depend on where a project lies.
func (s Spec) Paths() map[string]string {
	paths := map[string]string{}
	for _, option := range s.Options {
		if path, _ := s.Values[option.Name].(string); option.Path && path != "" {
			if !filepath.IsAbs(path) {
				dir, _ := filepath.Abs(s.Dir) // without a working folder, the plugin reports the missing file
				path = filepath.Join(dir, path)
			}
			paths[option.Name] = path
		}
	}
	return paths
}

// Catalog finds components. It is safe for concurrent use.
type Catalog struct {
	builtins []Builtin
	output   io.Writer

	mu     sync.Mutex
	pool   *Pool              // runs plugins to ask about them
	loaded map[string][]Entry // by absolute path
	named  []Entry            // the result of List, or nil
}

// NewCatalog returns a catalog of the built-ins and of plugins on disk. What
// its plugins and those of its pools print goes to output, a line at a time and
// from one goroutine at a time.
func NewCatalog(output io.Writer, builtins ...Builtin) *Catalog {
	c := &Catalog{builtins: builtins, output: &lockedWriter{w: output}, loaded: map[string][]Entry{}}
	c.pool = c.NewPool()
	return c
}

// Close ends the processes that c started in order to describe plugins and check
// options. Its entries, specs and pools stay usable, and so does c itself.
func (c *Catalog) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pool.Close()
	c.pool = c.NewPool()
}

// TakePool is like [Catalog.NewPool], but the pool takes over the processes that c has started, which can spare a slow start.
func (c *Catalog) TakePool() (taken *Pool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	taken, c.pool = c.pool, c.NewPool()
	return taken
}

// LendPool calls use with c's own pool, in which the plugins that it has described are running.
func (c *Catalog) LendPool(use func(*Pool)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	use(c.pool)
}

// Resolve finds the component that ref names.
func (c *Catalog) Resolve(ctx context.Context, ref Ref) (Entry, error) {
	entries, err := c.List(ctx, ref.Plugin)
	if err != nil {
		return Entry{}, err
	}
	var served []string
	for _, entry := range entries {
		served = append(served, fmt.Sprintf("the %s %s", entry.Kind, entry.Name))
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Kind != ref.Kind })
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	if i := slices.Index(names, spelling.Listed(ref.Name, names)); i >= 0 {
		return entries[i], nil
	}
	if ref.Name == "" && ref.Plugin != "" && len(entries) == 1 {
		return entries[0], nil
	}
	switch hint := spelling.Hint(ref.Name, names); {
	case ref.Plugin == "" && strings.ContainsAny(ref.Name, `./\`):
		return Entry{}, fmt.Errorf("unknown %s %q; for a path, write {plugin: %s}", ref.Kind, ref.Name, ref.Name)
	case ref.Plugin == "":
		return Entry{}, fmt.Errorf("unknown %s %q%s", ref.Kind, ref.Name, hint)
	case len(names) == 0:
		return Entry{}, fmt.Errorf("plugin %s serves no %s; it serves %s", ref.Plugin, ref.Kind, cmp.Or(strings.Join(served, ", "), "nothing"))
	case ref.Name == "":
		return Entry{}, fmt.Errorf("plugin %s serves more than one %s, so a name is needed%s", ref.Plugin, ref.Kind, hint)
	default:
		return Entry{}, fmt.Errorf("plugin %s serves no %s named %q%s", ref.Plugin, ref.Kind, ref.Name, hint)
	}
}

// List returns the components of the plugin at path or, if path is empty, all
// those that a name alone finds.
func (c *Catalog) List(ctx context.Context, path string) ([]Entry, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if path != "" {
		entries, err := c.load(ctx, path)
		return slices.Clone(entries), err
	}
	var err error
	if c.named == nil {
		c.named, err = c.loadNamed(ctx)
	}
	return slices.Clone(c.named), err
}

// loadNamed returns the first component of each kind and name.
func (c *Catalog) loadNamed(ctx context.Context) ([]Entry, error) {
	paths, err := installed(os.Getenv(pathVariable))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", pathVariable, err)
	}
	var named []Entry
	add := func(entries []Entry) {
		for _, entry := range entries {
			if !slices.ContainsFunc(named, entry.sameName) {
				named = append(named, entry)
			}
		}
	}
	for _, path := range paths {
		entries, err := c.load(ctx, path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", pathVariable, err)
		}
		add(entries)
	}
	entries, err := builtinEntries(c.builtins)
	if err != nil {
		return nil, err
	}
	add(entries)
	return named, nil
}

func (e Entry) sameName(other Entry) bool { return e.Kind == other.Kind && e.Name == other.Name }

func (c *Catalog) load(ctx context.Context, path string) ([]Entry, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if entries, ok := c.loaded[absolute]; ok {
		return entries, nil
	}
	p, err := locate(ctx, absolute, c.output)
	var entries []Entry
	if err == nil {
		entries, err = describe(ctx, c.pool, p)
	}
	if err != nil {
		return nil, fmt.Errorf("plugin %s: %w", path, err)
	}
	c.loaded[absolute] = entries
	return entries, nil
}

// Configure checks options, given as the user typed them, first against their
// declarations and then with the component itself. If the mistake lies in one
// option, the error wraps an [*sdk.OptionError].
func (c *Catalog) Configure(ctx context.Context, entry Entry, options map[string]string) (Spec, error) {
	values, err := entry.Resolve(options)
	if err != nil {
		return Spec{}, fmt.Errorf("%v: %w", entry, err)
	}
	spec := Spec{Entry: entry, Values: values}
	if entry.builtin != nil {
		part, err := entry.builtin.Configure(values)
		if err != nil {
			return Spec{}, fmt.Errorf("%v: %w", entry, err)
		}
		spec.Traits = core.TraitsOf(part)
		return spec, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	part, err := c.pool.open(ctx, entry.Kind, spec)
	if err != nil {
		return Spec{}, err
	}
	defer part.Close()
	spec.Traits = part.Traits()
	return spec, nil
}
