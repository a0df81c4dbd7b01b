package sessions

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
)

const (
	// MaxPins bounds a run's pins, since each is decoded at every validation.
	MaxPins = 8
	// longestPin, in bytes, is far more than any model reads.
	longestPin = 1 << 20
)

// Pin is a document whose summaries a run records as it trains.
type Pin struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// Digest tells a pin from one that had its ID and another text.
func (p Pin) Digest() string {
	sum := sha256.Sum256([]byte(p.ID + "\x00" + p.Text))
	return hex.EncodeToString(sum[:8])
}

// PinResult is what the policy wrote for one pin after one step.
type PinResult struct {
	Step   int    `json:"step"`
	Phase  string `json:"phase,omitempty"`
	ID     string `json:"id,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Outputs answer the same requests, in the same order, at every step.
	Outputs []PinOutput `json:"outputs,omitempty"`
}

// PinOutput is a request with its outcome. Its fields mean what a Sample's do.
type PinOutput struct {
	// Request is the fields named Asked, in words.
	Request              string   `json:"request"`
	AskedBin             int      `json:"asked_bin,omitempty"`
	AskedEntities        []string `json:"asked_entities,omitempty"`
	AskedAbstractiveness int      `json:"asked_abstractiveness,omitempty"`
	Summary              string   `json:"summary"`
	Words                int      `json:"words"`
	Met                  bool     `json:"met"`
	// Miss is how many words too long (positive) or too short (negative) the summary is.
	Miss            int      `json:"miss,omitempty"`
	Missing         []string `json:"missing,omitempty"`
	Abstractiveness int      `json:"abstractiveness,omitempty"`
	Capped          bool     `json:"capped,omitempty"`
}

// pinnedLine is a result, or says that those of later steps no longer hold.
type pinnedLine struct {
	PinResult
	Resume bool `json:"resume,omitempty"`
}

// Pins returns the run's pinned documents, oldest first.
func (r *Run) Pins() (pins []Pin, err error) {
	err = readJSON(r.path(pinsFile), &pins)
	return pins, err
}

// Pin adds documents, all or none, each in place of any with its ID. The error
// is a *RefusedError if one is empty or huge, or there is no room.
func (r *Run) Pin(more ...Pin) error {
	return r.amend(func() error {
		pins, err := r.Pins()
		if err != nil {
			return err
		}
		for _, pin := range more {
			// JSON would do this anyway, and the ID must be found again.
			pin.ID = strings.ToValidUTF8(pin.ID, "\ufffd")
			switch i := indexOfPin(pins, pin.ID); {
			case pin.ID == "" || strings.TrimSpace(pin.Text) == "":
				return refuse("cannot pin %q: a document needs an id and some text", pin.ID)
			case len(pin.Text) > longestPin:
				return refuse("cannot pin %q: it is over %d MiB, and a model reads only its start", pin.ID, longestPin>>20)
			case i >= 0:
				pins[i] = pin
			case len(pins) >= MaxPins:
				return refuse("cannot pin %q: a run has at most %d pins", pin.ID, MaxPins)
			default:
				pins = append(pins, pin)
			}
		}
		return writeJSON(r.path(pinsFile), pins)
	})
}

// Unpin removes documents, all or none. Their results come back if they are pinned again.
func (r *Run) Unpin(ids ...string) error {
	return r.amend(func() error {
		pins, err := r.Pins()
		if err != nil {
			return err
		}
		for _, id := range ids {
			if indexOfPin(pins, id) < 0 {
				return refuse("%s has no pin %q", r.Name, id)
			}
		}
		return writeJSON(r.path(pinsFile), slices.DeleteFunc(pins, func(p Pin) bool { return slices.Contains(ids, p.ID) }))
	})
}

func indexOfPin(pins []Pin, id string) int {
	return slices.IndexFunc(pins, func(p Pin) bool { return p.ID == id })
}

// PinResults returns those of the present pins in order of step, each once,
// without what a resume undid. If a line is damaged, the others are returned beside the error.
func (r *Run) PinResults() ([]PinResult, error) {
	pins, pinsErr := r.Pins()
	pinned := map[string]bool{}
	for _, pin := range pins {
		pinned[pin.Digest()] = true
	}
	lines, err := readLines[pinnedLine](r.path(pinnedFile))
	var results []PinResult
	for _, line := range lines {
		results = slices.DeleteFunc(results, func(old PinResult) bool {
			return line.Resume && old.Step > line.Step || old.Step == line.Step && old.Digest == line.Digest
		})
		if pinned[line.Digest] {
			results = append(results, line.PinResult)
		}
	}
	slices.SortStableFunc(results, func(a, b PinResult) int { return cmp.Compare(a.Step, b.Step) })
	return results, errors.Join(pinsErr, err)
}

// AppendPinned records the summaries of a pin after a step.
func (w *Writer) AppendPinned(pin Pin, step int, phase string, outputs []PinOutput) error {
	return appendLines(w.pinned, []PinResult{{Step: step, Phase: phase, ID: pin.ID, Digest: pin.Digest(), Outputs: outputs}})
}
