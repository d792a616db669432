// Package setting declares typed settings, each once, with its range, default
// and help. Flags, the keys of files, records and forms all come from these.
package setting

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/paramlearn/paramlearn/internal/list"
	"github.com/paramlearn/paramlearn/internal/prose"
)

// A Setting is bound to a variable, which holds its default until it is set.
type Setting struct {
	Name string
	// Help may have one word in backquotes, which stands for the value.
	Help                 string
	Kind                 Kind
	Choices              []string // the words that it takes, or some to suggest
	Required, MayBeEmpty bool
	// Set reads a value. Its error completes a sentence that begins with the name.
	Set func(text string) error
	// Get spells the value in the one way that is recorded, and is empty if the setting is off.
	Get func() string
}

// A Kind is the shape of a value.
type Kind int

const (
	IsText Kind = iota
	IsNumber
	IsWhole
	IsSwitch
	IsWord     // one of the Choices
	IsPath     // in a file, relative to that file
	IsList     // items between commas, which may also be given apart
	IsCompound // the same, but one value, so that a list in a file is a sweep
	IsRepeated // a text that may be given several times
)

// A Range bounds a number. Either end may be left out of it.
type Range struct {
	Min, Max           float64
	AboveMin, BelowMax bool
	Noun               string // "a number", unless given
}

// Some usual ranges.
var (
	Share    = Range{Max: 1, Noun: "a share"}
	Positive = Range{Max: math.Inf(1), AboveMin: true}
)

// From is the range from least to most.
func From(least, most float64) Range { return Range{Min: least, Max: most} }

func (r Range) check(x float64) error {
	if x < r.Min || x > r.Max || r.AboveMin && x == r.Min || r.BelowMax && x == r.Max {
		return errors.New("must be " + r.String())
	}
	return nil
}

func (r Range) String() string {
	from, to := " from ", " to "
	if r.AboveMin {
		from, to = " above ", " and at most "
	}
	if r.BelowMax {
		to = " to below "
	}
	text := cmp.Or(r.Noun, "a number") + from + Spell(r.Min)
	if r.Max != math.MaxInt64 && !math.IsInf(r.Max, 1) {
		text += to + Spell(r.Max)
	}
	return text
}

// Number declares a real number.
func Number(name string, x *float64, r Range, help string) Setting {
	s := Setting{Name: name, Help: help, Kind: IsNumber, Get: func() string { return Spell(*x) }}
	s.Set = func(text string) (err error) {
		*x, err = ParseNumber(text)
		return cmp.Or(err, r.check(*x))
	}
	return s
}

// ParseNumber reads a finite number.
func ParseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, errors.New("must be a number, such as 0.05")
	}
	return x + 0, nil // the sum turns −0 into 0
}

// Spell writes no exponent where people would not.
func Spell(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-9 || size >= 1e15) {
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Whole declares a whole number, which may be written 1e6.
func Whole[N int | uint64](name string, n *N, least, most int64, help string) Setting {
	r := Range{Min: float64(least), Max: float64(most), Noun: "a whole number"}
	s := Setting{Name: name, Help: help, Kind: IsWhole, Get: func() string { return fmt.Sprint(*n) }}
	s.Set = func(text string) error {
		if x, err := ParseNumber(text); err == nil && math.Abs(x) < 1e15 {
			text = Spell(x)
		}
		whole, err := strconv.ParseInt(text, 10, 64)
		if err != nil || whole < least || whole > most {
			return errors.New("must be " + r.String())
		}
		*n = N(whole)
		return nil
	}
	return s
}

// Count declares a whole number from 1 up, which is 0 until it is given.
func Count(name string, n *int, most int64, help string) Setting {
	return Whole(name, n, 1, most, help).Optional()
}

// Switch declares what is true or false.
func Switch(name string, on *bool, help string) Setting {
	s := Setting{Name: name, Help: help, Kind: IsSwitch, Get: func() string { return strconv.FormatBool(*on) }}
	s.Set = func(text string) (err error) {
		if *on, err = strconv.ParseBool(text); err != nil {
			return errors.New("must be true or false")
		}
		return nil
	}
	return s
}

// Unless declares a switch that is on unless its variable is.
func Unless(name string, off *bool, help string) Setting {
	on := !*off
	s := Switch(name, &on, help)
	set := s.Set
	s.Set = func(text string) error {
		err := set(text)
		*off = !on
		return err
	}
	return s
}

// Word declares one of some values, each of which goes by how it prints.
func Word[T any](name string, x *T, choices []T, help string) Setting {
	s := Setting{Name: name, Help: help, Kind: IsWord, Get: func() string { return fmt.Sprint(*x) }}
	s.Choices = list.Map(choices, func(choice T) string { return fmt.Sprint(choice) })
	s.Set = func(text string) error {
		i := slices.Index(s.Choices, text)
		if i < 0 {
			return errors.New("must be " + prose.Or(s.Choices))
		}
		*x = choices[i]
		return nil
	}
	return s
}

// Text declares any text.
func Text(name string, text *string, help string) Setting {
	return Custom(name, IsText, text, func(text string) (string, error) { return text, nil }, help)
}

// Path declares the path of a file or a folder.
func Path(name string, path *string, help string) Setting {
	s := Text(name, path, help)
	s.Kind = IsPath
	return s
}

// Compound declares a text that may be given in parts, which commas join.
func Compound(name string, text *string, help string) Setting {
	s := Text(name, text, help)
	s.Kind = IsCompound
	return s
}

// List declares some items.
func List(name string, items *[]string, help string) Setting {
	s := Setting{Name: name, Help: help, Kind: IsList, Get: func() string { return strings.Join(*items, ",") }}
	s.Set = func(text string) error {
		*items = Items(text)
		return nil
	}
	return s
}

// Repeated declares texts that are given one by one, since they may hold commas.
func Repeated(name string, texts *[]string, help string) Setting {
	s := List(name, texts, help)
	s.Kind, s.Set = IsRepeated, func(text string) error {
		*texts = append(*texts, text)
		return nil
	}
	return s
}

// Items splits a list at its commas.
func Items(text string) []string { return list.Map(strings.Split(text, ","), strings.TrimSpace) }

// Custom declares a value of any type that prints as parse reads it.
func Custom[T any](name string, kind Kind, x *T, parse func(string) (T, error), help string) Setting {
	s := Setting{Name: name, Help: help, Kind: kind, Get: func() string { return fmt.Sprint(*x) }}
	s.Set = func(text string) (err error) {
		*x, err = parse(text)
		return err
	}
	return s
}

// Default gives the variable a value, if it has its type's zero.
func (s Setting) Default(text string) Setting {
	if now := s.Get(); now == "0" || now == "" {
		_ = s.Set(text) // a bad one fails Check
	}
	return s
}

// Optional makes 0, or false, mean that the setting is off.
func (s Setting) Optional() Setting {
	get := s.Get
	s.Get = func() string {
		if text := get(); text == "0" || text == "false" {
			return ""
		}
		return get()
	}
	return s
}

// Require makes it an error to leave the setting out.
func (s Setting) Require() Setting {
	s.Required = true
	return s
}

// OrEmpty lets the value be the empty text.
func (s Setting) OrEmpty() Setting {
	s.MayBeEmpty = true
	return s
}

// Suggest adds words for completion to offer.
func (s Setting) Suggest(words ...string) Setting {
	s.Choices = words
	return s
}

// An Error is a fault in one setting.
type Error struct {
	Setting string
	Problem error // completes a sentence that begins with the name
}

// Errorf returns an [Error].
func Errorf(name, format string, args ...any) error { return &Error{name, fmt.Errorf(format, args...)} }

func (e *Error) Error() string { return e.Setting + " " + e.Problem.Error() }
func (e *Error) Unwrap() error { return e.Problem }

// A Misuse is a fault in what was asked for, and not in a file of data.
type Misuse struct{ error }

func (m Misuse) Unwrap() error { return m.error }

// Misused marks err, if there is one, as a [Misuse].
func Misused(err error) error {
	if err == nil {
		return nil
	}
	return Misuse{err}
}

// Give sets a value, or returns an [Error].
func (s Setting) Give(text string) error {
	if s.Kind != IsText && s.Kind != IsPath {
		text = strings.TrimSpace(text)
	}
	if text == "" && !s.MayBeEmpty || s.Kind == IsList && slices.Contains(Items(text), "") {
		// A shell variable that was never set must not turn a setting off.
		return Errorf(s.Name, "has an empty value; give one, or leave it out")
	}
	if err := s.Set(text); err != nil {
		return Errorf(s.Name, "%w, not %q", err, text)
	}
	return nil
}

// Check holds values that a program has set to the same ranges as those that people give.
func Check(settings []Setting) error {
	for _, s := range settings {
		if text := s.Get(); text != "" {
			if err := s.Give(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// Find returns the setting with a name.
func Find(settings []Setting, name string) (Setting, bool) {
	return list.Find(settings, func(s Setting) bool { return s.Name == name })
}

// Pick returns the settings with some names, in their own order.
func Pick(settings []Setting, names ...string) []Setting {
	return list.Where(settings, func(s Setting) bool { return slices.Contains(names, s.Name) })
}

// Names lists the settings' names.
func Names(settings []Setting) []string {
	return list.Map(settings, func(s Setting) string { return s.Name })
}
