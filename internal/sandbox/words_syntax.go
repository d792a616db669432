package sandbox

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// Declarer is the function by which a script gives a parameter words, in a dialect that has it.
const Declarer = "parameter"

// wordReads rewrites a script with words, so that whatever may be one is checked before it is tested or compared.
type wordReads struct {
	reads
	// fields are the names under which a word may be read from something that is not known as a grammar: any text
	// in the script, which may name a parameter, and the fields to which it gives a parameter's value.
	fields  map[string]bool
	program *Program
}

// findWordReads adds the checks of words to the library, or returns nil if the script does not call the declarer.
func (p *Program) findWordReads(file *syntax.File, r reads) *wordReads {
	w, declares := &wordReads{reads: r, fields: map[string]bool{}, program: p}, false
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			declares = declares || nameOf(node.Fn) == Declarer
		case *syntax.Literal:
			if text, ok := node.Value.(string); ok {
				w.fields[text] = true
			}
		case *syntax.BinaryExpr:
			if node.Op == syntax.EQ && r.holdsParameter(node.Y) {
				w.fields[nameOf(node.X)] = true
			}
		}
		return true
	})
	if !declares || !p.library.Has(Declarer) {
		return nil
	}
	p.vocabulary.guard(p.library)
	return w
}

// mayBeWord reports that e may be a word, or a tuple or list with one.
func (w *wordReads) mayBeWord(e syntax.Expr) bool {
	return slices.ContainsFunc(items(e), func(item syntax.Expr) bool {
		switch item := item.(type) {
		case *syntax.Ident:
			return !slices.Contains([]string{"None", "True", "False"}, item.Name)
		case *syntax.DotExpr:
			return w.grammars[nameOf(item.X)] || w.fields[item.Name.Name]
		case *syntax.CallExpr:
			return nameOf(item.Fn) != "len"
		case *syntax.IndexExpr, *syntax.Comprehension:
			return true
		case *syntax.ParenExpr, *syntax.TupleExpr, *syntax.ListExpr:
			return w.mayBeWord(item)
		case *syntax.CondExpr:
			return w.mayBeWord(item.True) || w.mayBeWord(item.False)
		case *syntax.BinaryExpr: // the left side of these is tested, and so checked, in any case
			return (item.Op == syntax.AND || item.Op == syntax.OR) && w.mayBeWord(item.Y)
		}
		return false
	})
}

// rewrite guards a node, and reports whether that leaves nothing for the checks of two-valued parameters.
func (w *wordReads) rewrite(node syntax.Node) (done bool) {
	switch node := node.(type) {
	case *syntax.IfStmt:
		w.guardTest(&node.Cond)
	case *syntax.WhileStmt:
		w.guardTest(&node.Cond)
	case *syntax.CondExpr:
		w.guardTest(&node.Cond)
	case *syntax.IfClause:
		w.guardTest(&node.Cond)
	case *syntax.UnaryExpr:
		if node.Op == syntax.NOT {
			w.guardTest(&node.X)
		}
	case *syntax.BinaryExpr:
		if node.Op == syntax.AND || node.Op == syntax.OR {
			w.guardTest(&node.X)
		}
		return w.guardComparison(node)
	}
	return false
}

func (w *wordReads) guardTest(e *syntax.Expr) {
	if w.mayBeWord(*e) {
		wrap(testName, e, syntax.Start(*e))
	}
}

func (w *wordReads) guardComparison(e *syntax.BinaryExpr) (done bool) {
	p, equality := w.program, e.Op == syntax.EQL || e.Op == syntax.NEQ
	text, withText := textOf(e.Y)
	if read, ok := e.X.(*syntax.DotExpr); ok && equality && w.grammars[nameOf(read.X)] && withText {
		p.comparisons = append(p.comparisons, Comparison{read.Name.Name, starlark.String(text), e.OpPos})
		return true
	}
	switch {
	case w.holdsParameter(e.X) || w.holdsParameter(e.Y):
		return false
	case !w.mayBeWord(e.X) && !w.mayBeWord(e.Y):
		return false
	case equality && withText:
		name := fmt.Sprintf("<equal to %q>", text)
		p.library[name] = p.vocabulary.equalTo(starlark.String(text))
		wrap(name, &e.X, e.OpPos)
	case equality:
		rewriteEquality(e)
	case e.Op == syntax.IN || e.Op == syntax.NOT_IN:
		rewriteMembership(e, wordMemberName)
	default:
		return false
	}
	return true
}
