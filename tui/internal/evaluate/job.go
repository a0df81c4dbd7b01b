package evaluate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"reins/engine/control"
	"reins/engine/report"
	"reins/tui/internal/draw"
)

// lookPause spaces out redraws, to leave the processor to the model.
const lookPause = 200 * time.Millisecond

// job is an evaluation under way. The engine never waits for the screen, which
// comes to look at its latest progress.
type job struct {
	asked   report.Evaluation
	title   string
	stop    context.CancelFunc
	began   time.Time
	elapsed time.Duration
	latest  atomic.Pointer[control.Progress]
}

type (
	tick  struct{ job *job }
	ended struct {
		job    *job
		report report.Report
		err    error
	}
)

func begin(ctx context.Context, engine Evaluator, evaluation report.Evaluation) (*job, tea.Cmd) {
	ctx, stop := context.WithCancel(ctx)
	systems := append([]string{cmp.Or(evaluation.From, evaluation.Model)}, evaluation.Against...)
	j := &job{asked: evaluation, title: "Evaluating " + strings.Join(systems, " against "), stop: stop, began: time.Now()}
	j.latest.Store(&control.Progress{Activity: "starting"})
	evaluation.Progress = func(progress control.Progress) { j.latest.Store(&progress) }
	return j, tea.Batch(j.look(), func() tea.Msg {
		defer stop()
		found, err := engine.Evaluate(ctx, evaluation)
		return ended{j, found, err}
	})
}

func (j *job) look() tea.Cmd {
	j.elapsed = time.Since(j.began)
	return tea.Tick(lookPause, func(time.Time) tea.Msg { return tick{j} })
}

func (j *job) view(a draw.Area) []string {
	progress, width := j.latest.Load(), min(a.Width-4, 72)
	lines := append(draw.Paragraph(a.Strong, j.title, width), "")
	lines = append(lines, draw.Paragraph(a.Accent, progress.Activity+"…", width)...)
	bar, count := "", ""
	if progress.Total > 0 {
		bar, count = a.Bar(float64(progress.Done)/float64(progress.Total), width*2/3), fmt.Sprintf("%d of %d", progress.Done, progress.Total)
		if progress.Bytes {
			count = fmt.Sprintf("%.0f of %.0f MB", float64(progress.Done)/1e6, float64(progress.Total)/1e6)
		}
	}
	lines = append(lines, bar, a.Dotted(count, a.Muted.Render(draw.Duration(j.elapsed.Seconds())+" so far")), "")
	return a.Centre(append(lines, draw.Paragraph(a.Muted, "You can turn to other screens meanwhile. Quitting cancels it.", width)...)...)
}
