package study

import (
	"fmt"
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/report"
	"reins/sessions"
)

var (
	rankedParts = []string{"abstractiveness-1", "abstractiveness-2", "abstractiveness-3"}
	// usualParts are those that the paper studies, or for length those that it tabulates.
	usualParts = [][]string{
		{"sentences-3-4", "sentences-5-6"}, rankedParts, {"length-1", "length-4", "length-7", "length-10"},
	}
)

// condition is one system under one request, with its outputs by document.
type condition struct {
	system, part string
	outputs      map[int]*report.ScoredOutput
}

// conditionsOf lists an evaluation's conditions, system by system.
func conditionsOf(r report.Report) (all []condition) {
	for _, system := range r.Systems() {
		several, first := askedSeveral(system), len(all)
		for i := range system.Outputs {
			output := &system.Outputs[i]
			part := partOf(output, several)
			at := slices.IndexFunc(all[first:], func(c condition) bool { return c.part == part })
			if at < 0 {
				at = len(all) - first
				all = append(all, condition{system.Model.Name, part, map[int]*report.ScoredOutput{}})
			}
			all[first+at].outputs[output.Document] = output
		}
	}
	return all
}

// askedSeveral reports whether a system has more than one output for the same document and position.
func askedSeveral(system report.Report) bool {
	seen := map[[2]int]bool{}
	for _, output := range system.Outputs {
		seen[[2]int{output.Document, output.Position}] = true
	}
	return len(seen) < len(system.Outputs)
}

func partOf(output *report.ScoredOutput, several bool) string {
	var names []string
	if output.Position > 0 {
		names = append(names, fmt.Sprintf("sentences-%d-%d", output.Position, output.Position+1))
	}
	add := func(name string, asked int) {
		if several && asked > 0 {
			names = append(names, fmt.Sprintf("%s-%d", name, asked))
		}
	}
	add(control.Length, output.Request.Length)
	add("words", output.Request.Words)
	add(control.Abstractiveness, output.Request.Abstractiveness)
	return strings.Join(names, "+")
}

// Parts lists the requests by which an evaluation's outputs differ, and those of them that a
// study of quality takes unless told. There are none if each system was asked once a document.
func Parts(r report.Report) (all, usual []string) {
	for _, c := range conditionsOf(r) {
		if c.part != "" && !slices.Contains(all, c.part) {
			all = append(all, c.part)
		}
	}
	for _, parts := range usualParts {
		if usual = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return !slices.Contains(all, part) }); len(usual) > 0 {
			return all, usual
		}
	}
	return all, all
}

// Systems names an evaluation's systems.
func Systems(r report.Report) (names []string) {
	for _, system := range r.Systems() {
		names = append(names, system.Model.Name)
	}
	return names
}

// choose returns the conditions that a design asks for.
func (d Design) choose(r report.Report) ([]condition, error) {
	all, parts := Parts(r)
	if err := among("system", d.Systems, Systems(r)); err != nil {
		return nil, err
	}
	if err := among("part", d.Parts, all); err != nil {
		return nil, err
	}
	conditions := slices.DeleteFunc(conditionsOf(r), func(c condition) bool { return len(d.Systems) > 0 && !slices.Contains(d.Systems, c.system) })
	if d.Kind == sessions.StudyRanking {
		return d.chooseRanked(conditions)
	}
	if len(d.Parts) > 0 {
		parts = d.Parts
	}
	conditions = slices.DeleteFunc(conditions, func(c condition) bool { return c.part != "" && !slices.Contains(parts, c.part) })
	if len(conditions) == 0 {
		return nil, refuse("the systems chosen have no outputs for %s", strings.Join(parts, ", "))
	}
	return conditions, nil
}

// chooseRanked returns three conditions for each system that has them, from bin 1 to bin 3.
func (d Design) chooseRanked(conditions []condition) (ranked []condition, err error) {
	if len(d.Parts) > 0 {
		return nil, refuse("a ranking always takes the three abstractiveness bins, so no parts can be chosen")
	}
	for _, first := range conditions {
		if first.part != rankedParts[0] {
			continue
		}
		three := slices.DeleteFunc(slices.Clone(conditions), func(c condition) bool { return c.system != first.system || !slices.Contains(rankedParts, c.part) })
		if len(three) == len(rankedParts) {
			slices.SortFunc(three, func(a, b condition) int { return strings.Compare(a.part, b.part) })
			ranked = append(ranked, three...)
		}
	}
	const remedy = "evaluate a model that has that control with --requests all"
	for _, system := range d.Systems {
		if !slices.ContainsFunc(ranked, func(c condition) bool { return c.system == system }) {
			return nil, refuse("%s was not asked for all three abstractiveness bins: %s", system, remedy)
		}
	}
	if len(ranked) == 0 {
		return nil, refuse("no system was asked for all three abstractiveness bins: %s", remedy)
	}
	return ranked, nil
}

func among(noun string, chosen, all []string) error {
	for _, name := range chosen {
		switch {
		case len(all) == 0:
			return refuse("the evaluation has no %ss to choose among", noun)
		case !slices.Contains(all, name):
			return refuse("the evaluation has no %s %q, only %s", noun, name, strings.Join(all, ", "))
		}
	}
	return nil
}

func refuse(format string, args ...any) error {
	return &control.RequestError{Reason: fmt.Sprintf(format, args...)}
}
