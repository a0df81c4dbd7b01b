// Package evaluate is the screen that scores a model on a corpus, and shows
// the evaluations that were kept.
package evaluate

import (
	tea "charm.land/bubbletea/v2"

	"reins/tui/internal/draw"
	"reins/tui/internal/keys"
)

// Screen is the Evaluate tab.
type Screen struct{}

// New returns the screen.
func New() *Screen { return &Screen{} }

// Keys returns the keys of each mode.
func (s *Screen) Keys() []keys.Table { return nil }

// Update takes the results of work under way.
func (s *Screen) Update(tea.Msg) tea.Cmd { return nil }

// View draws the screen.
func (s *Screen) View(a draw.Area) []string {
	return a.Message(a.Accent, "No evaluations yet", "reins evaluate scores a model on a corpus.")
}
