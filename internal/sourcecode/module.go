package sourcecode

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/version"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// Module is the source of a Go module. It is safe for concurrent use.
type Module struct {
	// Files holds go.mod, and the packages with their assembly and what they embed.
	Files fs.FS
	// Ignored lists the folders of packages that decide nothing.
	Ignored []string
	// Registries lists the types, as they are written, of the slices whose elements are chosen by name. An element's name is its first literal.
	Registries []string

	mu       sync.Mutex
	packages map[string]pkg
	digests  map[string]string
}

// Digest identifies the declarations that some roots, such as "core/loop.New", use directly or through others, and the Go
// release. A root may be a method, as in "core/loop.Loop.Ask", which does not by itself bring in the rest of its type.
// Of the elements of registries it covers the chosen one and those whose names that code mentions, or all if none has the chosen name.
// It does not depend on comments, or on the order of the declarations or the files that they are in.
func (m *Module) Digest(chosen string, roots ...string) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := fmt.Sprint(chosen, roots)
	if digest, known := m.digests[key]; known {
		return digest, nil
	}
	if m.digests == nil {
		m.packages, m.digests = map[string]pkg{}, map[string]string{}
	}
	w := walk{module: m, reached: map[*unit]bool{}, seen: map[symbol]bool{}, waiting: map[symbol][]*unit{}}
	for _, root := range roots {
		if err := w.start(root); err != nil {
			return "", err
		}
	}
	if w.use(mention(chosen)); !slices.ContainsFunc(w.entries, func(entry *unit) bool { return entry.needs == mention(chosen) }) {
		for len(w.entries) > 0 {
			next := w.entries[0]
			w.entries = w.entries[1:]
			w.use(next.needs)
		}
	}
	if w.err != nil {
		return "", w.err
	}
	sums := []string{version.Lang(runtime.Version())}
	for u := range w.reached {
		sums = append(sums, u.sum)
	}
	slices.Sort(sums)
	m.digests[key] = fmt.Sprintf("%.12x", sha256.Sum256([]byte(strings.Join(sums, ""))))
	return m.digests[key], nil
}

// symbol is a name that is declared in a package's folder, or else a selector or a mention.
type symbol struct{ folder, name string }

func selector(folder, name string) symbol { return symbol{folder, "." + name} }

func mention(text string) symbol { return symbol{"", `"` + text} }

// walk gathers what some code uses. It goes by names and knows no types, so it errs
// towards too much: a type brings all its exported methods, which a library may call through an interface.
type walk struct {
	module  *Module
	reached map[*unit]bool
	seen    map[symbol]bool
	// waiting holds the units that count once a symbol is used, and entries the elements of registries.
	waiting map[symbol][]*unit
	entries []*unit
	err     error
}

func (w *walk) start(root string) error {
	folder, name, _ := strings.Cut(root, ".")
	name, method, isMethod := strings.Cut(name, ".")
	p, err := w.module.load(folder)
	if err != nil {
		return err
	}
	for _, u := range p[name] {
		if !isMethod {
			w.use(symbol{folder, name})
			return nil
		}
		if decl, ok := u.node.(*ast.FuncDecl); ok && decl.Name.Name == method {
			w.use(selector(folder, method))
			w.reach(u)
			return nil
		}
	}
	return fmt.Errorf("%s is not declared", root)
}

func (w *walk) use(s symbol) {
	if w.seen[s] || w.err != nil || slices.Contains(w.module.Ignored, s.folder) {
		return
	}
	w.seen[s] = true
	for _, u := range w.waiting[s] {
		w.reach(u)
	}
	if !token.IsIdentifier(s.name) {
		return
	}
	p, err := w.module.load(s.folder)
	if err != nil {
		w.err = err
		return
	}
	w.use(symbol{s.folder, "init"})
	for _, u := range p[s.name] {
		w.reach(u)
	}
}

func (w *walk) reach(u *unit) {
	if u.needs != (symbol{}) && !w.seen[u.needs] {
		w.waiting[u.needs] = append(w.waiting[u.needs], u)
		return
	}
	if w.reached[u] {
		return
	}
	w.reached[u] = true
	u.read()
	w.entries = append(w.entries, u.entries...)
	for _, entry := range u.entries {
		w.reach(entry)
	}
	for _, s := range u.uses {
		w.use(s)
	}
}
