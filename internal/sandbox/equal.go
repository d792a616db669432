package sandbox

import (
	"fmt"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// A parameter is 0 or 1, which in Starlark never equals True as it does in Python, nor "1" as it does in R. A
// script that compares them would go wrong in silence, so its comparisons are rewritten to go through these
// functions, whose names it cannot write.
const (
	equalName  = "<equal>"
	memberName = "<member>"
	getName    = "<get>"
)

// checkComparison rewrites x == y, x in y and their opposites.
func (r reads) checkComparison(e *syntax.BinaryExpr) {
	switch e.Op {
	case syntax.EQL, syntax.NEQ:
		if r.holdsParameter(e.X) || r.holdsParameter(e.Y) {
			rewriteEquality(e, one(e.OpPos))
		} else if mayBeTruthValue(e.X) && mayBeTruthValue(e.Y) {
			rewriteEquality(e)
		}
	case syntax.IN, syntax.NOT_IN:
		if r.holdsParameter(e.X) || r.holdsParameter(e.Y) {
			rewriteMembership(e, memberName)
		}
	}
}

func rewriteEquality(e *syntax.BinaryExpr, strict ...syntax.Expr) {
	e.X, e.Y = callHidden(equalName, e.OpPos, append([]syntax.Expr{e.X, e.Y}, strict...)...), one(e.OpPos)
}

func rewriteMembership(e *syntax.BinaryExpr, function string) {
	e.X, e.Y = callHidden(function, e.OpPos, e.X, e.Y), one(e.OpPos)
	e.Op = map[syntax.Token]syntax.Token{syntax.IN: syntax.EQL, syntax.NOT_IN: syntax.NEQ}[e.Op]
}

// checkLookup rewrites choices.get(g.comp).
func (r reads) checkLookup(call *syntax.CallExpr) {
	method, ok := call.Fn.(*syntax.DotExpr)
	if ok && method.Name.Name == "get" && len(call.Args) > 0 && r.holdsParameter(call.Args[0]) {
		call.Fn = &syntax.Ident{NamePos: method.Dot, Name: getName}
		call.Args = append([]syntax.Expr{method.X}, call.Args...)
	}
}

func one(at syntax.Position) syntax.Expr {
	return &syntax.Literal{Token: syntax.INT, TokenPos: at, Raw: "1", Value: int64(1)}
}

// mayBeTruthValue is false for a literal other than 0 and 1.
func mayBeTruthValue(e syntax.Expr) bool {
	literal, ok := e.(*syntax.Literal)
	return !ok || literal.Value == int64(0) || literal.Value == int64(1)
}

// textOf returns the text of a literal.
func textOf(e syntax.Expr) (text string, ok bool) {
	if literal, isLiteral := e.(*syntax.Literal); isLiteral && literal.Token == syntax.STRING {
		text, ok = literal.Value.(string)
	}
	return text, ok
}

// equal is 1 if its first two arguments are equal, and otherwise 0. A third says that one holds a parameter.
func equal(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	same, err := starlark.Equal(args[0], args[1])
	if same || err != nil {
		return starlark.MakeInt(1), err
	}
	return starlark.MakeInt(0), checkKinds(args[0], args[1], len(args) > 2)
}

// plainMember is 1 if its first argument is in its second, and otherwise 0.
func plainMember(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple,
) (starlark.Value, error) {
	found, err := starlark.Binary(syntax.IN, args[0], args[1])
	if found == starlark.True {
		return starlark.MakeInt(1), err
	}
	return starlark.MakeInt(0), err
}

// member is the same, where one of them holds a parameter.
func member(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	found, err := plainMember(nil, nil, args, nil)
	if err == nil && !found.Truth() {
		err = checkItems(args[0], args[1])
	}
	return found, err
}

// get calls the method of that name on its first argument.
func get(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
) (starlark.Value, error) {
	var method starlark.Value
	if owner, ok := args[0].(starlark.HasAttrs); ok {
		method, _ = owner.Attr("get") // its absence is told below
	}
	if method == nil {
		return nil, fmt.Errorf("%s has no .get field or method", args[0].Type())
	}
	if err := checkItems(args[1], args[0]); err != nil {
		return nil, err
	}
	return starlark.Call(thread, method, args[1:], named)
}

// checkItems fails if a collection holds only values that are of the wrong kind to equal x.
func checkItems(x, collection starlark.Value) error {
	return some(collection, func(item starlark.Value) error { return checkKinds(x, item, true) })
}

// checkKinds fails if one value is 0 or 1 and the other is True or False or, if strict, text.
func checkKinds(x, y starlark.Value, strict bool) error {
	return pairwise(x, y, func(x, y starlark.Value) error { return checkKind(x, y, strict) })
}

// pairwise checks two values, and looks one level into tuples and lists, as in (g.comp, g.v2) == (True, False).
func pairwise(x, y starlark.Value, check func(x, y starlark.Value) error) error {
	if !isSequence(x) || !isSequence(y) {
		return check(x, y)
	}
	xs, ys := x.(starlark.Indexable), y.(starlark.Indexable)
	for i := 0; i < xs.Len() && xs.Len() == ys.Len(); i++ {
		if err := check(xs.Index(i), ys.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func isSequence(value starlark.Value) bool {
	switch value.(type) {
	case starlark.Tuple, *starlark.List:
		return true
	}
	return false
}

func checkKind(x, y starlark.Value, strict bool) error {
	if _, ok := x.(starlark.Int); !ok {
		x, y = y, x
	}
	if n, ok := x.(starlark.Int); !ok || !slices.Contains([]starlark.Int{starlark.MakeInt(0), starlark.MakeInt(1)}, n) {
		return nil
	}
	switch y.(type) {
	case starlark.Bool:
		return fmt.Errorf("a parameter is 0 or 1, and in Starlark never equals %v; "+
			"compare it with 0 or 1, or with int(x)", y)
	case starlark.String:
		if strict {
			return fmt.Errorf("a parameter is 0 or 1, and never equals the text %s; "+
				"compare it with 0 or 1, with no quotes", Brief(y))
		}
	}
	return nil
}
