package sandbox

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// reads knows which expressions of a script seem to be a parameter's value. Only those get the costlier and
// stricter checks, since an input may well mix numbers with text.
type reads struct {
	grammars map[string]bool // names of g
	values   map[string]bool // names of what was read from it
}

// A Comparison is one of a field with a literal, such as g.wh == 2, or x["wh"] in ("single", "multiple").
type Comparison struct {
	Field string
	With  starlark.Value
	At    syntax.Position
}

func findReads(file *syntax.File) reads {
	r := reads{grammars: map[string]bool{"g": true}, values: map[string]bool{}}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.DefStmt:
			if name := node.Name.Name; (name == "generate" || name == "legal") && len(node.Params) > 0 {
				r.grammars[nameOf(node.Params[0])] = true
			}
		case *syntax.AssignStmt:
			targets, values := items(node.LHS), items(node.RHS)
			for i := range min(len(targets), len(values)) {
				if node.Op == syntax.EQ && r.holdsParameter(values[i]) {
					r.values[nameOf(targets[i])] = true
				}
			}
		}
		return true
	})
	delete(r.grammars, "")
	delete(r.values, "")
	return r
}

// nameOf is "" unless e is a name.
func nameOf(e syntax.Expr) string {
	if name, ok := e.(*syntax.Ident); ok {
		return name.Name
	}
	return ""
}

// items lists those of a tuple or list, or else e itself.
func items(e syntax.Expr) []syntax.Expr {
	switch e := e.(type) {
	case *syntax.ParenExpr:
		return items(e.X)
	case *syntax.TupleExpr:
		return e.List
	case *syntax.ListExpr:
		return e.List
	}
	return []syntax.Expr{e}
}

// holdsParameter reports that e is a parameter's value, or a tuple or list with one.
func (r reads) holdsParameter(e syntax.Expr) bool {
	return slices.ContainsFunc(items(e), func(item syntax.Expr) bool {
		switch item := item.(type) {
		case *syntax.DotExpr:
			return r.grammars[nameOf(item.X)]
		case *syntax.IndexExpr:
			return r.grammars[nameOf(item.X)]
		}
		return r.values[nameOf(item)]
	})
}

// thirdValue finds a comparison with a number above 1.
func (r reads) thirdValue(e *syntax.BinaryExpr) []Comparison {
	if number, ok := e.Y.(*syntax.Literal); ok && (e.Op == syntax.EQL || e.Op == syntax.NEQ) && r.holdsParameter(e.X) {
		if n, _ := number.Value.(int64); n > 1 {
			return []Comparison{{fieldName(e.X), starlark.MakeInt64(n), e.OpPos}}
		}
	}
	return nil
}

// fieldName is the name in x.name or x["name"], and otherwise "".
func fieldName(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.DotExpr:
		return e.Name.Name
	case *syntax.IndexExpr:
		name, _ := textOf(e.Y)
		return name
	}
	return ""
}

func textComparisons(node syntax.Node) (found []Comparison) {
	e, ok := node.(*syntax.BinaryExpr)
	if !ok || !slices.Contains([]syntax.Token{syntax.EQL, syntax.NEQ, syntax.IN, syntax.NOT_IN}, e.Op) {
		return nil
	}
	for _, sides := range [][2]syntax.Expr{{e.X, e.Y}, {e.Y, e.X}} {
		for _, item := range items(sides[1]) {
			if text, ok := textOf(item); ok && fieldName(sides[0]) != "" {
				found = append(found, Comparison{fieldName(sides[0]), starlark.String(text), e.OpPos})
			}
		}
	}
	return found
}

// CheckComparisons refuses a comparison of one of the parameters with a number above 1, or with text that is not
// one of its [Program.Words].
func (p *Program) CheckComparisons(parameters []string) (err error) {
	for _, c := range p.comparisons {
		o, withText := p.vocabulary.byName[c.Field], c.With.Type() == "string"
		switch isNumbered := o == nil && slices.Contains(parameters, c.Field); {
		case o != nil && withText:
			err = o.check(c.With)
		case isNumbered && withText:
			err = checkKind(starlark.MakeInt(0), c.With, true)
		case isNumbered:
			err = fmt.Errorf("%s is only ever 0 or 1; for more values, declare it as "+
				`parameter(%[1]q, ["one", "other", "third"])`, c.Field)
		}
		if err != nil {
			return p.ErrorAt(c.At, err.Error())
		}
	}
	return nil
}
