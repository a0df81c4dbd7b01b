package control

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestANameIsMatchedAsWholeWordsInAnyCase(t *testing.T) {
	for _, c := range []struct {
		text, name string
		want       [][]int
	}{
		{"because prices rose", "US", nil},
		{"Idaho voted", "Ida", nil},
		{"Voss met Ida", "Ida Voss", nil},
		{"Prices rose in the US.", "US", [][]int{{4}}},
		{`"IDA VOSS's plan," said ida voss`, "Ida Voss", [][]int{{0, 1}, {4, 5}}},
		{"a London-based firm", "London", [][]int{{1}}},
		{"Tom Reed Jr said so", "Tom Reed Jr.", [][]int{{0, 1, 2}}},
		{"Sean O’Hara left", "O'Hara", [][]int{{1}}},
		{"他在北京工作", "北京", [][]int{{0}}},
		{"Bora Bora Bora", "Bora Bora", [][]int{{0, 1}, {1, 2}}},
		{"anything . at all", ".", nil},
	} {
		if got := Occurrences(c.text, c.name); !reflect.DeepEqual(got, c.want) || Names(c.text, c.name) != (c.want != nil) {
			t.Errorf("%q in %q: %v, want %v", c.name, c.text, got, c.want)
		}
	}
}

func about(summary string, names ...string) Episode {
	return Episode{Summary: summary, Request: Request{Entities: names}}
}

func TestEntityRepetitionCost(t *testing.T) {
	wantCost(t, EntityRepetition, about("Ida Voss thanked ida voss . Tarn cheered .", "Ida Voss", "Tarn"), 0.5, []int{3, 4})
	wantCost(t, EntityRepetition, about("Tarn won . Tarn lost .", "Tarn"), 0, nil)
	wantCost(t, EntityRepetition, about("Voss met Ida Voss .", "Ida Voss"), 0, nil)
	wantCost(t, EntityRepetition, about("It rained. Bora Bora Bora won.", "Bora Bora"), 0.5, []int{3, 4})
	wantCost(t, EntityRepetition, about("Tarn, Voss, Tarn and Voss won.", "Voss", "Tarn"), 1, []int{2, 4})
	if got := costOf(EntityRepetition, about(strings.Repeat("Tarn beat Tarn. ", 9), "Tarn")).Value; got != 1 {
		t.Errorf("nine sentences of nine cost %v", got)
	}
}

func TestAnAbsentEntityIsBlamedOnStopping(t *testing.T) {
	wantCost(t, Appear, about("because prices rose", "US"), 1, []int{3})
	wantCost(t, Appear, about("Tarn won.", "Ida Voss", "Tarn"), 0.5, []int{2})
	wantCost(t, Appear, about("Tarn won.", "tarn"), 0, nil)
}

func TestEntityWarnings(t *testing.T) {
	got := EntityWarnings("Tarn won the vote. Ida Voss lost.", "Tarn won the vote. Ida", []string{"tarn", "Ida Voss", "Oslo"})
	want := []string{`"Ida Voss" first comes at word 5, past the part that the model reads`, `"Oslo" is not in the document`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestLowerCased(t *testing.T) {
	for text, want := range map[string]bool{"ida voss won .": true, "é": true, "ida Voss": false, "北京 2008": false, "": false} {
		if LowerCased(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
