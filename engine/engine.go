package engine

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"reins/engine/control"
	"reins/models/hub"
	"reins/models/tensor"
	"reins/sessions"
)

// Options set up an Engine. The zero value is the usual one.
type Options struct {
	// Home holds the runs. It defaults to sessions.Home.
	Home string
	// Device is auto, cpu, cuda or cuda:N.
	Device string
	// Precision is that of the products with a network's weights: float32, which is the
	// default, bfloat16, or reduced, which is the fastest that suits the device.
	Precision string
	// Threads is the number of processor threads; 0 leaves it to libtorch.
	Threads int
	// Constraints join the built-in ones, in every new run.
	Constraints []control.Constraint
	// Tagger, a hub name or a folder, finds names where no run names a tagger. It defaults to dslim/bert-base-NER.
	Tagger string
	// Reading applies to every corpus that is named to the engine. A run keeps its own, from when it was created.
	Reading sessions.Reading
	// SeedGiven makes Reading.Seed override a run's own even when it is 0.
	SeedGiven bool
}

// Engine is safe for concurrent use. It keeps the last model that it summarized with loaded.
type Engine struct {
	options Options

	// busy guards loaded, and lets one job at a time use it.
	busy   sync.Mutex
	loaded *summarizer

	tagger keptTagger
}

// New returns an Engine. It loads and writes nothing.
func New(options Options) (*Engine, error) {
	if options.Threads < 0 {
		return nil, invalid("cannot use %d threads", options.Threads)
	}
	if _, err := tensor.ParsePrecision(options.Precision); err != nil {
		return nil, invalid("%v", err)
	}
	if options.Home == "" {
		home, err := sessions.Home()
		if err != nil {
			return nil, err
		}
		options.Home = home
	}
	e := &Engine{options: options}
	names := map[string]bool{}
	for _, constraint := range e.constraints() {
		if constraint.Name == "" || constraint.Cost == nil || names[constraint.Name] {
			return nil, fmt.Errorf("constraint %q needs a cost and a name of its own", constraint.Name)
		}
		names[constraint.Name] = true
	}
	return e, nil
}

// Close frees the loaded models, once any job under way has ended.
func (e *Engine) Close() {
	e.tagger.free()
	e.busy.Lock()
	defer e.busy.Unlock()
	e.unload()
}

// Store returns the runs.
func (e *Engine) Store() sessions.Store { return sessions.Store{Home: e.options.Home} }

// Device names the device in use, or the one asked for if it is not there.
func (e *Engine) Device() string {
	device, err := e.device()
	if err != nil {
		return e.options.Device
	}
	return device.String()
}

func (e *Engine) device() (tensor.Device, error) {
	device, err := tensor.ParseDevice(e.options.Device)
	if errors.Is(err, tensor.ErrDeviceName) {
		return device, invalid("%v", err)
	}
	device.Threads = e.options.Threads
	device.Precision, _ = tensor.ParsePrecision(e.options.Precision) // New has checked it.
	return device, err
}

// precision names the type that a network's weights have outside training.
func (e *Engine) precision() string {
	device, _ := e.device() // The job itself reports a missing device.
	return device.Arithmetic()
}

// compute runs tensor work on the engine's device.
func (e *Engine) compute(work func(*tensor.Scope) error) error {
	device, err := e.device()
	if err != nil {
		return err
	}
	return advise(tensor.Run(device, work))
}

// advise says what to do about a lack of memory.
func advise(err error) error {
	if !errors.Is(err, tensor.ErrOutOfMemory) {
		return err
	}
	return fmt.Errorf("%w: use a narrower --beam or another --device. A run keeps its last checkpoint: "+
		"resume it after reins runs set NAME ml.micro_batch=1 cmdp.micro_batch=1", err)
}

func (e *Engine) constraints() []control.Constraint {
	return append(control.Constraints(), e.options.Constraints...)
}

func invalid(format string, args ...any) error {
	return &control.RequestError{Reason: fmt.Sprintf(format, args...)}
}

// reporter is a progress callback that may be nil.
type reporter func(control.Progress)

func (r reporter) say(progress control.Progress) {
	if r != nil {
		r(progress)
	}
}

// keeping lists each warning once, for a caller that has its own place for them, and passes on the rest.
func (r reporter) keeping(warnings *[]string) reporter {
	return func(progress control.Progress) {
		if progress.Warning == "" {
			r.say(progress)
		} else if !slices.Contains(*warnings, progress.Warning) {
			*warnings = append(*warnings, progress.Warning)
		}
	}
}

func (r reporter) download(p hub.Progress) {
	r.say(control.Progress{Activity: p.Activity(), Done: p.Done, Total: p.Total, Bytes: p.Wait == 0})
}
