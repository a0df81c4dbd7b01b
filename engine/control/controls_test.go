package control

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// mixed has 4 words, which is bin 2, and is all one fragment.
func mixed(request Request) Episode {
	return Episode{Document: "Ida Voss left Tarn for Oslo", Summary: "Ida Voss left Tarn", Bins: Bins{2, 4}, Request: request}
}

func TestEveryPartOfARequestMustBeMet(t *testing.T) {
	for _, c := range []struct {
		request Request
		unmet   []string
	}{
		{Request{}, nil},
		{Request{Length: 2, Entities: []string{"tarn", "Voss"}, Abstractiveness: 1}, nil},
		{Request{Length: 3, Entities: []string{"Tarn"}, Abstractiveness: 1}, []string{Length}},
		{Request{Words: 5, Entities: []string{"Tarn", "Oslo"}}, []string{Entity}},
		{Request{Entities: []string{"Tarn"}, Abstractiveness: 3}, []string{Abstractiveness}},
		{Request{Words: 9, Entities: []string{"Oslo"}, Abstractiveness: 2}, Controls()},
	} {
		output := Judge(mixed(c.request))
		if unmet := slices.DeleteFunc(Controls(), output.Meets); !slices.Equal(unmet, c.unmet) || output.Met != (c.unmet == nil) {
			t.Errorf("%v: %v unmet in %+v", c.request, unmet, output)
		}
		if output.Bin != 2 || output.Density != 4 || slices.Equal(output.Missing, []string{"Oslo"}) != slices.Contains(c.unmet, Entity) {
			t.Errorf("%v: measured %+v", c.request, output)
		}
	}
}

func TestLabelFillsOnlyTheNamedControls(t *testing.T) {
	episode := mixed(Request{Words: 30, Entities: []string{"Tarn", "Oslo", "Ida Voss"}, Abstractiveness: 3})
	for _, want := range []Request{
		{},
		{Length: 2},
		{Entities: []string{"Tarn", "Ida Voss"}, Abstractiveness: 1},
		{Length: 2, Entities: []string{"Tarn", "Ida Voss"}, Abstractiveness: 1},
	} {
		names := slices.DeleteFunc(Controls(), func(name string) bool { return !want.Asks(name) })
		if got := Label(episode, names...); !got.Equal(want) {
			t.Errorf("%v: got %v, want %v", names, got, want)
		}
	}
}

func TestAcceptsMixedRequests(t *testing.T) {
	all := Request{Length: 1, Entities: []string{"Tarn"}, Abstractiveness: 3}
	for _, c := range []struct {
		controls []string
		request  Request
		refusal  string
	}{
		{Controls(), all, ""},
		{Controls(), Request{Abstractiveness: 1}, ""},
		{[]string{Entity, Abstractiveness}, all, ""},
		{[]string{Length, Entity}, all, "not trained for abstractiveness control (it has only length, entity)"},
		{nil, all, "not trained for entity control (it has no controls)"},
		{Controls(), Request{Abstractiveness: 4}, "no abstractiveness bin 4"},
		{Controls(), Request{Abstractiveness: -1}, "no abstractiveness bin -1"},
		{Controls(), Request{Entities: []string{"Tarn", " . "}}, `" . ": a name needs a letter or a digit`},
	} {
		err := Model{Controls: c.controls, Bins: PaperBins()}.Accepts(c.request, Decoding{Strict: true})
		refusal, refused := errors.AsType[*RequestError](err)
		if refused != (c.refusal != "") || refused && !strings.Contains(refusal.Reason, c.refusal) {
			t.Errorf("%+v: error %v", c, err)
		}
	}
}
