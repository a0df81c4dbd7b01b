package rate

import (
	"math"
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"reins/engine/study"
	"reins/tui/internal/keys"
	"reins/tui/internal/widget"
)

// The effect moves in steps of effectStep, up to the width of the scale.
const (
	effectStep = 0.05
	mostEffect = 4
)

// results is the only page of a study that says who wrote what.
type results struct {
	study.Results
	// effect is the difference for which power is shown.
	effect float64
	scroll widget.Scroll
}

func (s *Screen) merge() tea.Cmd {
	kept := s.shelf.current().KeptStudy
	return s.start("Merging the ratings", func() func() tea.Cmd {
		files, err := study.Files(kept)
		if err != nil {
			return fail(err)
		}
		merged, err := study.Merge(kept, files)
		if err != nil {
			return fail(err)
		}
		return func() tea.Cmd {
			s.mode, s.results = reading, &results{Results: merged, effect: study.UsualEffect}
			return nil
		}
	})
}

func (r *results) keys(shown bool, add, back keys.Action) keys.Table {
	return keys.Table{Title: "Studies: results", Active: shown, Bindings: []keys.Binding{
		{Keys: "up down k j", Label: "↑↓", Brief: "scroll", Help: "Scroll", Off: len(r.Raters) == 0, Do: keys.Step(r.scroll.Move)},
		{Keys: "left right h l", Label: "←→", Brief: "effect", Help: "Give the power for a smaller or a larger difference", Off: !r.hasPower(), Do: keys.Step(r.shift)},
		{Keys: "a", Brief: "add ratings", Help: "Add a rater's file to the study", Do: add},
		{Keys: "esc", Brief: "back", Help: "Go back to the studies", Do: back},
		{Keys: "pgup pgdown", Help: "Scroll by a page", Do: keys.Step(r.scroll.Page)},
	}}
}

func (r *results) hasPower() bool {
	return slices.ContainsFunc(r.Comparisons, func(c study.Comparison) bool { return c.Power != nil })
}

func (r *results) shift(by int) {
	r.effect = min(max(math.Round(100*(r.effect+float64(by)*effectStep))/100, effectStep), mostEffect)
	r.SetEffect(r.effect)
}

func (r *results) command() []string {
	return []string{"reins", "study", "merge", r.Study, "--effect", strconv.FormatFloat(r.effect, 'g', -1, 64)}
}
