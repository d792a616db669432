package script

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"

	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/sandbox"
	"github.com/paramlearn/paramlearn/internal/setting"
	"github.com/paramlearn/paramlearn/system"
)

// These methods of c ask about grammars, and change nothing. An illegal grammar has no data.

// mostRemembered bounds each of a child's stores of answers.
const mostRemembered = 1 << 12

func remember[K comparable, V any](answers map[K]V, question K, answer V) {
	if len(answers) == mostRemembered {
		clear(answers)
	}
	answers[question] = answer
}

func (c *child) grammars(starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
	legal, err := c.system.Legal().All()
	asValue := func(g system.Grammar) starlark.Value { return &grammar{values: g, domain: c.domain} }
	return starlark.NewList(list.Map(legal, asValue)), err
}

func (c *child) legal(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	return starlark.Bool(c.system.IsLegal(args[0].(*grammar).values)), nil
}

func (c *child) size(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	g := args[0].(*grammar)
	size, known := c.sizes[g.values]
	if !known && c.system.IsLegal(g.values) {
		size = len(c.system.Language(g.values))
		remember(c.sizes, g.values, size)
	}
	return starlark.MakeInt(size), nil
}

func (c *child) has(args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
	g, d := args[0].(*grammar), args[1].(*datum)
	return starlark.Bool(c.system.Has(g.values, d.Datum) && c.system.IsLegal(g.values)), nil
}

func (c *child) likelihood(args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	g, d := args[0].(*grammar), args[1].(*datum)
	likelihood, err := c.likelihoodOf("c.likelihood", named)
	if err != nil || !c.system.IsLegal(g.values) {
		return starlark.Float(0), err
	}
	return starlark.Float(likelihood.Of(g.values, d.Datum, c.system.Has(g.values, d.Datum))), nil
}

type likelihoodKey struct {
	mode  string
	noise float64
}

// likelihoodOf reads the keywords likelihood and noise, which mean what the settings of edl do.
func (c *child) likelihoodOf(method string, named []starlark.Tuple) (*system.Likelihood, error) {
	key := likelihoodKey{mode: system.Generate.String()}
	for _, pair := range named {
		ok := false
		switch pair[0] {
		case starlark.String("likelihood"):
			key.mode, ok = starlark.AsString(pair[1])
		case starlark.String("noise"):
			key.noise, ok = starlark.AsFloat(pair[1])
		}
		if !ok {
			return nil, fmt.Errorf(
				`%s cannot take %s = %s; its keywords are like likelihood = "parse" and noise = 0.01`,
				method, string(pair[0].(starlark.String)), sandbox.Brief(pair[1]))
		}
	}
	if known := c.likelihoods[key]; known != nil {
		return known, nil
	}
	var mode system.Mode
	if err := setting.Word("likelihood", &mode, system.Modes, "").Give(key.mode); err != nil {
		return nil, errors.New(err.Error()) // not wrapped, since it is no setting of the experiment
	}
	if key.noise != 0 && !(system.IsWeight(key.noise) && key.noise < 1) {
		return nil, fmt.Errorf("noise must be 0, or from 1e-100 to below 1, not %g", key.noise)
	}
	likelihood, err := c.system.Likelihood(mode, key.noise)
	if err == nil {
		remember(c.likelihoods, key, likelihood)
	}
	return likelihood, err
}
