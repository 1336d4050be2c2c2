package sourcecode

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// pkg holds the units of a package by the names that they declare. A method is filed under its type, and what always counts under init.
type pkg map[string][]*unit

// unit is a declaration, or an element of a registry.
type unit struct {
	file *file
	node ast.Node
	// needs is zero, or what else must be used for it to count: an element's name, or that of a method that no other package can call.
	needs symbol

	// The rest is filled in by read.
	sum     string
	uses    []symbol
	entries []*unit
}

// file is a parsed Go file.
type file struct {
	*ast.File
	module *Module
	folder string
	text   []byte
	goMod  string
	// imports holds the imported paths by the names that they go by.
	imports map[string]string
}

func (m *Module) load(folder string) (pkg, error) {
	if p := m.packages[folder]; p != nil {
		return p, nil
	}
	goMod, err := fs.ReadFile(m.Files, "go.mod")
	if err != nil {
		return nil, err
	}
	entries, err := fs.ReadDir(m.Files, folder)
	if err != nil {
		return nil, err
	}
	p := pkg{}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		if entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			continue
		}
		text, err := fs.ReadFile(m.Files, name)
		if err != nil {
			return nil, err
		}
		if path.Ext(name) != ".go" {
			p["init"] = append(p["init"], &unit{sum: fmt.Sprintf("%x", sha256.Sum256(text))})
			continue
		}
		syntax, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		p.add(&file{File: syntax, module: m, folder: folder, text: text, goMod: string(goMod), imports: importsOf(syntax)})
	}
	m.packages[folder] = p
	return p, nil
}

// packageName finds the usual name of a package in its path, as in math/rand/v2, gopkg.in/yaml.v3 and hashicorp/go-plugin.
var packageName = regexp.MustCompile(`(\w+)(?:[./]v\d+)?$`)

func importsOf(syntax *ast.File) map[string]string {
	imports := map[string]string{}
	for _, spec := range syntax.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
		name := packageName.FindStringSubmatch(imported)[1]
		if spec.Name != nil {
			name = spec.Name.Name
		}
		imports[name] = imported
	}
	return imports
}

func (p pkg) add(f *file) {
	for _, decl := range f.Decls {
		u := &unit{file: f, node: decl}
		var names []*ast.Ident
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if names = append(names, decl.Name); decl.Recv != nil {
				names[0], _ = first[*ast.Ident](decl.Recv.List[0].Type)
				if !decl.Name.IsExported() {
					u.needs = selector(f.folder, decl.Name.Name)
				}
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					names = append(names, spec.Name)
				case *ast.ValueSpec:
					names = append(names, spec.Names...)
				}
			}
		}
		for _, name := range names {
			if name.Name != "_" {
				p[name.Name] = append(p[name.Name], u)
			}
		}
	}
}

func first[N ast.Node](root ast.Node) (found N, ok bool) {
	for node := range ast.Preorder(root) {
		if found, ok = node.(N); ok {
			break
		}
	}
	return found, ok
}

// read digests a unit, less its entries, and lists what it uses.
func (u *unit) read() {
	if u.sum != "" {
		return
	}
	f, hash := u.file, sha256.New()
	fmt.Fprintln(hash, f.folder)
	writeGo(hash, f.between(f.FileStart, f.Package)) // its build constraint
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		if slices.ContainsFunc(u.entries, func(entry *unit) bool { return entry.node == node }) {
			return false
		}
		switch node := node.(type) {
		case *ast.FuncDecl:
			// Its name and its receiver are no uses.
			if ast.Inspect(node.Type, visit); node.Body != nil {
				ast.Inspect(node.Body, visit)
			}
			return false
		case *ast.SelectorExpr:
			if imported := f.imported(node.X); imported == "" {
				u.uses = append(u.uses, selector(f.folder, node.Sel.Name))
				ast.Inspect(node.X, visit)
			} else if folder, isOwn := f.ownFolder(imported); isOwn {
				u.uses = append(u.uses, symbol{folder, node.Sel.Name})
				fmt.Fprintln(hash, folder)
			} else {
				fmt.Fprintln(hash, imported, f.release(imported))
			}
			return false
		case *ast.Ident:
			if !f.isLocal(node) {
				u.uses = append(u.uses, symbol{f.folder, node.Name})
			}
		case *ast.BasicLit:
			if text, err := strconv.Unquote(node.Value); err == nil {
				u.uses = append(u.uses, mention(text))
			}
		case *ast.CompositeLit:
			u.entries = append(u.entries, f.entriesOf(node)...)
		}
		return true
	}
	ast.Inspect(u.node, visit)

	from := u.node.Pos()
	slices.SortFunc(u.entries, func(a, b *unit) int { return int(a.node.Pos() - b.node.Pos()) })
	for _, entry := range u.entries {
		writeGo(hash, f.between(from, entry.node.Pos()))
		if from = entry.node.End(); f.between(from, from+1)[0] == ',' {
			from++
		}
	}
	writeGo(hash, f.between(from, u.node.End()))
	u.sum = fmt.Sprintf("%x", hash.Sum(nil))
}

// entriesOf returns the named elements of a literal, if it is a registry.
func (f *file) entriesOf(list *ast.CompositeLit) (entries []*unit) {
	if _, isSlice := list.Type.(*ast.ArrayType); !isSlice || !slices.Contains(f.module.Registries, types.ExprString(list.Type)) {
		return nil
	}
	for _, element := range list.Elts {
		if literal, found := first[*ast.BasicLit](element); found && literal.Kind == token.STRING {
			name, _ := strconv.Unquote(literal.Value) // it has been parsed
			entries = append(entries, &unit{file: f, node: element, needs: mention(name)})
		}
	}
	return entries
}

func (f *file) between(from, to token.Pos) []byte { return f.text[from-f.FileStart : to-f.FileStart] }

// isLocal reports whether a name is that of a local variable, a parameter or a field.
//
//nolint:staticcheck // The parser's scopes are enough here, and a check of types would need the source of every import.
func (f *file) isLocal(name *ast.Ident) bool {
	return name.Obj != nil && name.Obj != f.Scope.Lookup(name.Name)
}

// imported returns the path of the package that an expression names, or "".
func (f *file) imported(x ast.Expr) string {
	if name, ok := x.(*ast.Ident); ok && !f.isLocal(name) {
		return f.imports[name.Name]
	}
	return ""
}

// ownFolder returns where an imported package is, if it belongs to the module.
func (f *file) ownFolder(imported string) (folder string, isOwn bool) {
	_, declared, _ := strings.Cut(f.goMod, "module ")
	module, _, _ := strings.Cut(declared, "\n")
	rest, isOwn := strings.CutPrefix(imported+"/", strings.TrimSpace(module)+"/")
	return path.Clean(rest), isOwn
}

// release returns what go.mod says of the module of an imported package.
func (f *file) release(imported string) (said []string) {
	if domain, _, _ := strings.Cut(imported, "/"); !strings.Contains(domain, ".") {
		return nil // it is in the standard library
	}
	for line := range strings.Lines(f.goMod) {
		line, _, _ = strings.Cut(line, "//")
		words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word == "require" || word == "replace" })
		if len(words) > 0 && strings.HasPrefix(imported+"/", words[0]+"/") {
			said = append(said, words...)
		}
	}
	return said
}
