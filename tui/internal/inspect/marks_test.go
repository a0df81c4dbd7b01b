package inspect

import (
	"testing"

	"reins/engine/control"
)

func TestALengthFaultSaysWhichWayItMissed(t *testing.T) {
	for words, want := range map[string]string{"a b": "stopped too soon", "a b c d e f g h": "2 words past the length asked for"} {
		episode := control.Episode{Summary: words, Bins: control.Bins{3, 6}, Request: control.Request{Length: 2}}
		blamed := control.Constraints()[0].Cost(episode).Words
		if got := fault(control.Length, blamed, control.Judge(episode).Words); got != want {
			t.Errorf("%q: %q, want %q", words, got, want)
		}
	}
}
