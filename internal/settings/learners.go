package settings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/paramlearn/paramlearn/experiment"
	"github.com/paramlearn/paramlearn/learn"
)

// maxLearners is the most that sweeps may yield.
const maxLearners = 1000

// A learner is a [[learner]] table, or an item of a plain list.
type learner struct {
	place
	name    string // may carry settings of its own, as in edl:rate=0.1
	options []option
}

type option struct {
	name string
	value
}

func (s Settings) learnerTables() []learner {
	tables := s["learner"].learners
	for _, spec := range s.List("learner") {
		tables = append(tables, learner{place: s["learner"].place, name: spec})
	}
	return tables
}

// learners spells out each table's sweeps, and returns the columns that they make.
func (s Settings) learners() (learners []experiment.Learner, columns []string, err error) {
	var swept []string
	tables := s.learnerTables()
	for i := 1; i < len(tables); i++ {
		if _, err := strconv.ParseFloat(strings.Split(tables[i].name, ":")[0], 64); err == nil {
			return nil, nil, tables[i].fault("learner %q: a comma starts the next learner; write a number as 0.1, a belief as init=.1/.5/.5, and the learner again for each rate",
				tables[i-1].name+","+tables[i].name)
		}
	}
	for _, table := range tables {
		if err := table.check(); err != nil {
			return nil, nil, err
		}
		specs := []string{table.name}
		for _, o := range table.options {
			if len(learners)+len(specs)*len(o.texts) > maxLearners {
				return nil, nil, o.fault("%s takes the sweep past %d learners; use fewer values", o.name, maxLearners)
			}
			specs = cross(specs, o.texts, func(spec, text string) string { return spec + ":" + o.name + "=" + text })
			if o.swept && !slices.Contains(swept, o.name) {
				swept, columns = append(swept, o.name), append(columns, "learner_"+o.name)
			}
		}
		parsed, err := experiment.Learners(specs...)
		if err != nil {
			return nil, nil, table.fault("%w", err)
		}
		learners = append(learners, parsed...)
	}
	for i := range learners {
		learners[i].Tags = tagsOf(learners[i], swept)
	}
	return learners, columns, nil
}

// check tries each value alone, so that a fault is found on its own line.
func (l learner) check() error {
	if _, err := learn.Parse(l.name); err != nil {
		return l.fault("%w", err)
	}
	for _, o := range l.options {
		for _, text := range o.texts {
			if _, err := learn.Parse(l.name + ":" + o.name + "=" + text); err != nil {
				return o.fault("%w", err)
			}
		}
		if !isLearnerSetting(o.name) {
			return o.fault("%q is not the name of one setting", o.name)
		}
	}
	return nil
}

// tagsOf gives a learner's value of each swept setting that it has, be it only the default.
func tagsOf(l experiment.Learner, swept []string) map[string]string {
	builtins := learn.Builtins()
	builtin := builtins[slices.IndexFunc(builtins, func(d learn.Description) bool { return d.Name == l.Algorithm.Name() })]
	tags, last := map[string]string{}, ""
	for _, field := range slices.Concat(builtin.Settings, strings.Split(l.Label, ":")[1:]) {
		name, text, isSetting := strings.Cut(field, "=")
		if !isSetting { // the rest of a grammar such as id:611
			name, text = last, tags["learner_"+last]+":"+field
		}
		if last = strings.TrimSpace(name); slices.Contains(swept, last) {
			tags["learner_"+last] = strings.TrimSpace(text)
		}
	}
	return tags
}

// cross extends each of some things by each text. The texts vary fastest.
func cross[T any](things []T, texts []string, extend func(T, string) T) (crossed []T) {
	for _, thing := range things {
		for _, text := range texts {
			crossed = append(crossed, extend(thing, text))
		}
	}
	return crossed
}

func isLearnerSetting(name string) bool {
	learner, _ := OfLearner(name)
	return learner != ""
}

// OfLearner returns a learner that has a setting, and its default as name=value.
// If no learner has it, both are empty.
func OfLearner(setting string) (learner, example string) {
	for _, l := range learn.Builtins() {
		for _, s := range l.Settings {
			if strings.HasPrefix(s, setting+"=") {
				return l.Name, s
			}
		}
	}
	return "", ""
}
