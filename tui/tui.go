// Package tui is the workbench: documents, summaries side by side, live
// training, past runs and evaluations, in a terminal. It reaches the models only
// through Engine, so it needs no cgo. It is not part of the offered API.
package tui

import (
	"context"
	"errors"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"reins/sessions"
	"reins/tui/internal/audit"
	"reins/tui/internal/compare"
	"reins/tui/internal/evaluate"
	"reins/tui/internal/train/form"
)

// Engine is what the screens need between them.
type Engine interface {
	Device() string
	audit.Engine
	compare.Summarizer
	form.Creator
	evaluate.Evaluator
}

// Config is what a workbench works on.
type Config struct {
	Engine Engine
	Store  sessions.Store
	// CorpusPath is opened first. With "", the workbench returns to the last corpus, or opens the built-in sample.
	CorpusPath string
	// Reading applies to every corpus that is opened, as it must in Engine.
	Reading sessions.Reading
	// Launch starts or resumes a run's trainer, detached.
	Launch func(run string) error
}

// Run shows the workbench until the reader quits, the terminal closes or ctx ends. The farewell,
// if there is one, says which runs are still training and how to attach or stop.
func Run(ctx context.Context, config Config) (farewell string, err error) {
	ctx, stop := untilHangUp(ctx, os.Stdin)
	defer stop()
	return RunWith(ctx, config)
}

// RunWith is Run with Bubble Tea's options, such as another terminal to use.
func RunWith(ctx context.Context, config Config, options ...tea.ProgramOption) (farewell string, err error) {
	jobs, cancel := context.WithCancel(ctx)
	defer cancel()
	w := newWorkbench(jobs, config)
	options = append(options, tea.WithContext(ctx), tea.WithFilter(keepRuneWidths))
	_, err = tea.NewProgram(w, options...).Run()
	if ctx.Err() != nil || errors.Is(err, tea.ErrInterrupted) {
		err = nil
	}
	w.leave()
	w.library.Close()
	return w.farewell(), err
}

// keepRuneWidths stops the renderer from switching to grapheme widths in the
// terminals that offer them, since the layout counts cells rune by rune.
func keepRuneWidths(_ tea.Model, msg tea.Msg) tea.Msg {
	if report, ok := msg.(tea.ModeReportMsg); ok && report.Mode == ansi.ModeUnicodeCore {
		return nil
	}
	return msg
}
