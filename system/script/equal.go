package script

import (
	"fmt"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// equalName cannot be written in a script. See [checkEquality].
const equalName = "<equal>"

// checkEquality rewrites x == y and x != y to go through [equal], unless one
// side is plainly text. In Python 1 == True, so a script that compares a
// parameter with a truth value would otherwise go wrong in silence.
func checkEquality(e *syntax.BinaryExpr) {
	if e.Op != syntax.EQL && e.Op != syntax.NEQ || isText(e.X) || isText(e.Y) {
		return
	}
	e.X = callHidden(equalName, e.OpPos, e.X, e.Y)
	e.Y = &syntax.Literal{Token: syntax.INT, TokenPos: e.OpPos, Raw: "1", Value: int64(1)}
}

func isText(e syntax.Expr) bool {
	literal, ok := e.(*syntax.Literal)
	return ok && literal.Token == syntax.STRING
}

// equal is 1 if its two arguments are equal, and otherwise 0.
func equal(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	same, err := starlark.Equal(args[0], args[1])
	if same || err != nil {
		return starlark.MakeInt(1), err
	}
	return starlark.MakeInt(0), checkKinds(args[0], args[1], true)
}

// checkKinds fails if one value is True or False and the other is 0 or 1. It
// looks one level into tuples and lists, as in (g.comp, g.v2) == (True, False).
func checkKinds(x, y starlark.Value, descend bool) error {
	switch x := x.(type) {
	case starlark.Bool:
		if n, ok := y.(starlark.Int); ok && (n == starlark.MakeInt(0) || n == starlark.MakeInt(1)) {
			return fmt.Errorf("a parameter is 0 or 1, and in Starlark never equals %v; compare it with 0 or 1, or with int(x)", x)
		}
	case starlark.Int:
		if _, ok := y.(starlark.Bool); ok {
			return checkKinds(y, x, false)
		}
	case starlark.Tuple, *starlark.List:
		xs := x.(starlark.Indexable)
		if ys, ok := y.(starlark.Indexable); ok && descend && xs.Len() == ys.Len() {
			for i := range xs.Len() {
				if err := checkKinds(xs.Index(i), ys.Index(i), false); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
