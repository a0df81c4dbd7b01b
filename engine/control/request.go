// Package control says what can be asked of a summary and judges whether it
// was given: requests, length bins, costs and constraints. It also holds the
// plain types that pass between the engine and its callers, and needs no cgo.
package control

import "fmt"

// Length is the name of the length control.
const Length = "length"

// Request is what a summary is asked to be. The zero Request asks for nothing.
type Request struct {
	// Length is a bin, counted from 1.
	Length int `json:"length,omitempty"`
	// Words is a count, which is met within two words.
	Words int `json:"words,omitempty"`
}

// AsksLength reports whether the request names a bin or a count.
func (r Request) AsksLength() bool { return r.Length != 0 || r.Words != 0 }

func (r Request) String() string {
	switch {
	case r.Length != 0:
		return fmt.Sprintf("bin %d", r.Length)
	case r.Words != 0:
		return fmt.Sprintf("%d words", r.Words)
	}
	return "no request"
}

// Output is a summary beside what was asked of it.
type Output struct {
	Request Request `json:"request"`
	Summary string  `json:"summary"`
	Words   int     `json:"words"`
	// Met is never true of an empty summary.
	Met bool `json:"met"`
	// Bin is the length bin reached.
	Bin int `json:"bin"`
	// Miss is how many words too long (positive) or too short (negative) the summary is.
	Miss int `json:"miss"`
	// Capped is true when the limit on tokens ended the summary, not the model.
	Capped bool `json:"capped,omitempty"`
	// SourceCut is true when the model read only the start of the document.
	SourceCut bool `json:"source_cut,omitempty"`
}

// RequestError is a request that makes no sense, or that a model cannot take.
type RequestError struct{ Reason string }

func (e *RequestError) Error() string { return e.Reason }

func refuse(format string, args ...any) error {
	return &RequestError{Reason: fmt.Sprintf(format, args...)}
}
