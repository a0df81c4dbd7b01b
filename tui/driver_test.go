package tui

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"reins/sessions"
)

// driver stands in for Bubble Tea's loop. It lives in a synctest bubble, so
// the clock is fixed and only wait moves it.
type driver struct {
	*testing.T
	*workbench
	engine *fakeEngine
	config Config
	// launches lists the runs whose trainer was asked for, and launchErr refuses them.
	launches  []string
	launchErr error

	mutex     sync.Mutex
	queue     []tea.Msg
	delivered int
	quit      bool
	clipboard string
}

// scenario runs a test with a store and a corpus of its own. It calls open when they are as it needs.
func scenario(t *testing.T, test func(d *driver)) {
	store, corpus := sessions.Store{Home: t.TempDir()}, writeCorpus(t, stories...)
	synctest.Test(t, func(t *testing.T) {
		d := &driver{T: t, engine: &fakeEngine{store: store}}
		d.config = Config{Engine: d.engine, Store: store, CorpusPath: corpus, Launch: func(run string) error {
			d.launches = append(d.launches, run)
			return d.launchErr
		}}
		// Lets the last timers run out, since a bubble must end empty.
		t.Cleanup(func() { time.Sleep(time.Minute) })
		test(d)
	})
}

func (d *driver) open(width, height int) {
	ctx, cancel := context.WithCancel(context.Background())
	d.Cleanup(cancel)
	d.workbench = newWorkbench(ctx, d.config)
	d.spawn(d.Init())
	d.resize(width, height)
}

func (d *driver) spawn(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		msg := cmd()
		d.mutex.Lock()
		defer d.mutex.Unlock()
		d.queue = append(d.queue, msg)
	}()
}

// settle delivers messages until every command is done or is waiting.
func (d *driver) settle() {
	for {
		synctest.Wait()
		d.mutex.Lock()
		queue := d.queue
		d.queue = nil
		d.mutex.Unlock()
		if len(queue) == 0 {
			return
		}
		for _, msg := range queue {
			d.deliver(msg)
		}
	}
}

func (d *driver) deliver(msg tea.Msg) {
	switch msg := msg.(type) {
	case nil:
	case tea.QuitMsg:
		d.quit = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.spawn(cmd)
		}
	default:
		// Bubble Tea does not export the message that sets the clipboard.
		if reflect.TypeOf(msg) == reflect.TypeOf(tea.SetClipboard("")()) {
			d.clipboard = fmt.Sprint(msg)
			return
		}
		d.delivered++
		_, cmd := d.Update(msg)
		d.spawn(cmd)
	}
}

func (d *driver) wait(duration time.Duration) {
	const tick = 50 * time.Millisecond
	for d.settle(); duration > 0; duration -= tick {
		time.Sleep(tick)
		d.settle()
	}
}

// send delivers a message, and gives what it starts a moment to show.
func (d *driver) send(msg tea.Msg) {
	d.deliver(msg)
	d.wait(200 * time.Millisecond)
	d.View()
}

func (d *driver) resize(width, height int) { d.send(tea.WindowSizeMsg{Width: width, Height: height}) }

var namedKeys = map[string]tea.Key{
	"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "tab": {Code: tea.KeyTab},
	"space": {Code: tea.KeySpace, Text: " "}, "backspace": {Code: tea.KeyBackspace},
	"up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown}, "left": {Code: tea.KeyLeft}, "right": {Code: tea.KeyRight},
	"pgup": {Code: tea.KeyPgUp}, "pgdown": {Code: tea.KeyPgDown}, "home": {Code: tea.KeyHome}, "end": {Code: tea.KeyEnd},
	"ctrl+c": {Code: 'c', Mod: tea.ModCtrl}, "ctrl+d": {Code: 'd', Mod: tea.ModCtrl}, "ctrl+u": {Code: 'u', Mod: tea.ModCtrl},
	"ctrl+x": {Code: 'x', Mod: tea.ModCtrl}, "ctrl+y": {Code: 'y', Mod: tea.ModCtrl},
}

// press sends keys, named with spaces between them.
func (d *driver) press(names string) {
	for name := range strings.FieldsSeq(names) {
		if key, named := namedKeys[name]; named {
			d.send(tea.KeyPressMsg(key))
		} else {
			d.typeIn(name)
		}
	}
}

func (d *driver) typeIn(text string) {
	for _, r := range text {
		d.send(tea.KeyPressMsg{Code: r, Text: string(r)})
	}
}

func (d *driver) paste(text string) { d.send(tea.PasteMsg{Content: text}) }

// text is the frame as a reader without colour sees it.
func (d *driver) text() string {
	lines := strings.Split(ansi.Strip(d.View().Content), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n") + "\n"
}

func (d *driver) sees(wanted ...string) {
	d.Helper()
	for _, text := range wanted {
		if frame := d.text(); !strings.Contains(frame, text) {
			d.Fatalf("%q is not on the screen:\n%s", text, frame)
		}
	}
}

func (d *driver) lacks(unwanted ...string) {
	d.Helper()
	for _, text := range unwanted {
		if frame := d.text(); strings.Contains(frame, text) {
			d.Fatalf("%q is on the screen:\n%s", text, frame)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
