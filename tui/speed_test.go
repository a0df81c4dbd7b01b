package tui

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"reins/sessions"
	"reins/tui/internal/desk"
	overlays "reins/tui/internal/train/overlay"
)

const longRun = 1_000_000

// noisyEvent has figures with all their digits, as a trainer's do.
func noisyEvent(kind sessions.EventKind, step int, random *rand.Rand) sessions.Event {
	near := func(level float64) float64 { return level * (1.2 + math.Sin(float64(step)/9e4) + random.Float64()/2) }
	return sessions.Event{
		Kind: kind, Phase: sessions.PhaseCMDP, Step: step, Seconds: near(900), Loss: random.NormFloat64(), Reward: new(near(0.3)),
		Costs:      map[string]float64{"length": near(0.01), "trigram": near(0.05), "ending": near(0.1)},
		Lambdas:    map[string]float64{"length": near(0.2), "trigram": near(0.5), "ending": near(1)},
		BinPercent: new(87.5), GradientNorm: near(1), Examples: 16, Outputs: &sessions.Tally{Documents: 4, Distinct: 1 - near(0.01)},
	}
}

// longRuns makes runs named run-0 and so on, which share one file of events.
func longRuns(b *testing.B, count, steps int) (Config, []*sessions.Run) {
	store := sessions.Store{Home: b.TempDir()}
	engine := &fakeEngine{store: store}
	path := filepath.Join(store.Home, "events.jsonl")
	file, err := os.Create(path)
	must(b, err)
	buffer, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	encoder := json.NewEncoder(buffer)
	for step := 1; step <= steps; step++ {
		if err = encoder.Encode(noisyEvent(sessions.KindUpdate, step, random)); err == nil && step%(steps/20) == 0 {
			err = encoder.Encode(noisyEvent(sessions.KindValidation, step, random))
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	must(b, buffer.Flush())
	must(b, file.Close())

	runs := make([]*sessions.Run, count)
	for i := range runs {
		settings, _ := engine.Defaults("t5-small", "quick")
		settings.Name = fmt.Sprint("run-", i)
		runs[i], err = store.Create(settings)
		must(b, err)
		must(b, os.Link(path, filepath.Join(runs[i].Dir, "events.jsonl")))
	}
	return Config{Engine: engine, Store: store}, runs
}

// opened returns a workbench at 200 × 50 that has read its runs to the end, drawing after
// each message as Bubble Tea does, and how soon it had curves to show.
func opened(b *testing.B, config Config, overlaid ...*sessions.Run) (w *workbench, firstCurves time.Duration) {
	start, messages := time.Now(), make(chan tea.Msg, 1000)
	spawn := func(cmd tea.Cmd) {
		if cmd != nil {
			go func() { messages <- cmd() }()
		}
	}
	w = newWorkbench(b.Context(), config)
	w.desk.Runs, _ = desk.ReadRuns(config.Store, nil)
	messages <- tea.WindowSizeMsg{Width: 200, Height: 50}
	for _, run := range overlaid {
		messages <- overlays.Chosen{Run: run.Name, On: true}
	}
	messages <- desk.Opened{Run: "run-0", In: desk.Train}
	for msg := range messages {
		if batch, ok := msg.(tea.BatchMsg); ok {
			for _, cmd := range batch {
				spawn(cmd)
			}
			continue
		}
		_, cmd := w.Update(msg)
		spawn(cmd)
		if frame := w.View().Content; strings.Contains(frame, "┤") {
			if firstCurves == 0 {
				firstCurves = time.Since(start)
			}
			if !strings.Contains(frame, "reading") {
				break
			}
		}
	}
	if frame := w.View().Content; !strings.Contains(frame, fmt.Sprint("0–", longRun)) {
		b.Fatalf("the curves stop short:\n%s", frame)
	}
	return w, firstCurves
}

// processorTime is what the whole process has used, which a busy machine does not stretch.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func reportProcessorTime(b *testing.B, since time.Duration) {
	b.ReportMetric((processorTime(b)-since).Seconds()*1000/float64(b.N), "cpu-ms/op")
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkMillionSteps(b *testing.B) {
	config, runs := longRuns(b, 5, longRun)
	b.Run("open", func(b *testing.B) {
		var w *workbench
		var firstCurves time.Duration
		heap, start := liveHeap(), processorTime(b)
		for b.Loop() {
			w, firstCurves = opened(b, config)
		}
		reportProcessorTime(b, start)
		b.ReportMetric(firstCurves.Seconds()*1000, "first-curves-ms")
		b.ReportMetric((liveHeap()-heap)/1e6, "MB-held")
		runtime.KeepAlive(w)
	})

	w, _ := opened(b, config, runs[1:]...)
	press := func(key rune) { w.Update(tea.KeyPressMsg{Code: key, Text: string(key)}) }
	for _, c := range []struct{ name, keys string }{{"five-runs", ""}, {"smoothed", "mmmm"}, {"full-screen", "z"}, {"zoomed-to-noise", "zmmmm++++++++++++++"}} {
		for _, key := range c.keys {
			press(key)
		}
		b.Run("frame/"+c.name, func(b *testing.B) {
			start := processorTime(b)
			for b.Loop() {
				// Moving the cursor has every frame drawn anew.
				press(',')
				w.View()
			}
			reportProcessorTime(b, start)
		})
	}
}

// BenchmarkWatching runs the whole program, renderer included, for ten seconds an iteration.
// The share of a core includes that of the fake trainer, which makes an update a second.
func BenchmarkWatching(b *testing.B) {
	for _, state := range []sessions.State{sessions.StateFinished, sessions.StatePaused, sessions.StateTraining} {
		b.Run(string(state), func(b *testing.B) {
			step, random := 1000, rand.New(rand.NewPCG(3, 4))
			config, runs := longRuns(b, 1, step)
			writer, err := runs[0].Lock()
			must(b, err)
			defer writer.Close()
			must(b, writer.SetStatus(sessions.Status{State: state, Step: step}))
			must(b, config.Store.KeepPlace(sessions.Place{Tab: desk.Train.String(), Run: runs[0].Name}))

			keyboard, _, err := os.Pipe()
			must(b, err)
			ctx, quit := context.WithCancel(b.Context())
			ended := make(chan error)
			go func() {
				_, err := RunWith(ctx, config, tea.WithInput(keyboard), tea.WithOutput(io.Discard), tea.WithWindowSize(200, 50))
				ended <- err
			}()
			time.Sleep(time.Second)

			start := processorTime(b)
			for b.Loop() {
				for range 10 {
					if time.Sleep(time.Second); state != sessions.StateTraining {
						continue
					}
					step++
					samples := make([]sessions.Sample, 16)
					for i := range samples {
						samples[i] = sessions.Sample{Step: step, DocumentID: fmt.Sprint(step, i/4), Summary: stories[0].Document[:250+i]}
					}
					must(b, writer.Append(noisyEvent(sessions.KindUpdate, step, random)))
					must(b, writer.AppendSamples(samples))
					must(b, writer.SetStatus(sessions.Status{State: state, Step: step}))
				}
			}
			b.ReportMetric(100*(processorTime(b)-start).Seconds()/b.Elapsed().Seconds(), "%core")
			quit()
			must(b, <-ended)
		})
	}
}
