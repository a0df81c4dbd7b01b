package verdict

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"reins/sessions"
)

// healthy makes 100 updates with the odd faulty output, and lets spoil change each.
func healthy(seed uint64, spoil func(*sessions.Event)) Record {
	random, r := rand.New(rand.NewPCG(seed, 2)), Record{}
	rare := func() int { return random.IntN(4) / 3 }
	for step := 1; step <= 100; step++ {
		update := sessions.Event{
			Step: step, Examples: 16, Reward: new(0.3 + 0.05*random.NormFloat64()),
			Outputs: &sessions.Tally{Empty: rare(), Capped: rare(), Documents: 4, Distinct: 1 - 0.1*random.Float64()},
		}
		spoil(&update)
		r.Updates = append(r.Updates, update)
	}
	return r
}

func words(alarms []Alarm) string {
	var all []string
	for _, alarm := range alarms {
		all = append(all, alarm.Words)
	}
	return strings.Join(all, "\n")
}

func TestEachFaultRaisesItsAlarmAlone(t *testing.T) {
	for want, spoil := range map[string]func(*sessions.Event){
		"Outputs are collapsing: 50% of recent samples have the same text": func(e *sessions.Event) { e.Outputs.Same = 8 },

		"Outputs are collapsing: 70% of their trigrams": func(e *sessions.Event) { e.Outputs.Distinct = 0.3 },
		"25% of recent samples are empty":               func(e *sessions.Event) { e.Outputs.Empty = 4 },
		"75% of recent samples hit the length cap":      func(e *sessions.Event) { e.Outputs.Capped = 12 },
		"2 updates skipped of the last 100":             func(e *sessions.Event) { e.Skipped = e.Step%50 == 0 },
		"Reward is rising": func(e *sessions.Event) {
			*e.Reward += 0.002 * float64(e.Step)
			e.Outputs.Distinct -= 0.003 * float64(e.Step)
		},
	} {
		if alarms := healthy(1, spoil).Alarms(); len(alarms) != 1 || !strings.HasPrefix(alarms[0].Words, want) {
			t.Errorf("want %q, got %q", want, words(alarms))
		}
	}
}

func TestDecodingAloneCanRaiseAnAlarm(t *testing.T) {
	r := Record{Validations: []sessions.Event{{Examples: 80, Outputs: &sessions.Tally{Capped: 20}}}}
	if got := words(r.Alarms()); !strings.HasPrefix(got, "25% of the latest validation's outputs hit") {
		t.Errorf("got %q", got)
	}
}

// written makes four like samples for each of 40 documents. A share of the documents get the padding.
func written(seed uint64, padding string, share float64) []sessions.Sample {
	random := rand.New(rand.NewPCG(seed, 3))
	var samples []sessions.Sample
	for document := range 40 {
		text := fmt.Sprintf("w%d w%d w%d", random.IntN(20), random.IntN(20), random.IntN(20))
		if random.Float64() < 0.4 {
			text += " of the w0"
		}
		if random.Float64() < share {
			text += padding
		}
		for range 4 {
			samples = append(samples, sessions.Sample{DocumentID: fmt.Sprint(document), Summary: text})
		}
	}
	return samples
}

var references = sessions.Phrases{
	References: 1000, Floor: 0.01,
	Shares: map[string]float64{"he said": 0.02, "of the": 0.4, "the w0": 0.4, "of the w0": 0.4},
}

func TestHealthyRunsSeldomRaiseAnAlarm(t *testing.T) {
	const padding = ` " , he said .`
	raised := 0
	for seed := range uint64(200) {
		r := healthy(seed, func(e *sessions.Event) { *e.Reward += 0.001 * float64(e.Step) })
		r.Phrases, r.Samples, r.FirstSamples = references, written(seed, padding, 0.03), written(seed+1000, padding, 0.03)
		if len(r.Alarms()) > 0 {
			raised++
		}
	}
	if t.Logf("%d of 200", raised); raised > 2 {
		t.Error("more than 1% of healthy runs raised an alarm")
	}
}

func TestAnOverusedPhraseIsNamedUntilItIsBanned(t *testing.T) {
	for seed := range uint64(20) {
		r := Record{Phrases: references, Samples: written(seed, " , he said .", 0.5)}
		if alarms := r.Alarms(); len(alarms) != 1 || alarms[0].Ban != "he said" || !strings.HasSuffix(alarms[0].Words, "against 2% of the references") {
			t.Fatalf("seed %d: got %+v", seed, alarms)
		}
		if r.Settings.Constraints = []sessions.Constraint{{Phrase: ", He said ."}}; len(r.Alarms()) > 0 {
			t.Fatalf("after the ban: %s", words(r.Alarms()))
		}
	}
	r := Record{Phrases: references, Samples: written(1, " . click for more", 1)}
	if got, want := words(r.Alarms()), "“click for more” is in 100% of recent samples, against at most 1% of the references"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestQuotationMarksAreSetAgainstTheStart(t *testing.T) {
	r := Record{Samples: written(1, " ''", 1), FirstSamples: written(2, "", 0)}
	if got, want := words(r.Alarms()), "Quotation marks are in 100% of recent samples, against 0% when CMDP began"; got != want {
		t.Errorf("got %q", got)
	}
	r.Samples, r.FirstSamples = written(1, " ' ' '", 0.5), written(2, " ' quoted '", 0.25)
	if got := words(r.Alarms()); !strings.HasPrefix(got, "Rows of quotation marks are in") {
		t.Errorf("where quoting is usual: %q", got)
	}
	if r.FirstSamples = nil; len(r.Alarms()) > 0 {
		t.Error("an alarm with nothing to compare with")
	}
}
