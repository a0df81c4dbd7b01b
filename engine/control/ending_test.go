package control

import "testing"

func TestAnEndingMustBeAWholeSentence(t *testing.T) {
	const document = `The harbour master closed the northern ferry terminal on Friday after a storm.
		Ida Voss, who chairs the council, said repairs would take weeks.`
	ending := func(summary string) Cost { return brokenEnding(Episode{Document: document, Summary: summary}) }
	for _, whole := range []string{
		"The harbour master closed the northern ferry terminal.",
		"the harbour master closed the northern ferry terminal on friday .",
		"A storm came. Ida Voss, who chairs the council, said repairs would take weeks.",
		`She said: "Nobody was injured!"`,
	} {
		if cost := ending(whole); cost.Value != 0 || cost.Words != nil {
			t.Errorf("%q costs %+v", whole, cost)
		}
	}
	for why, broken := range map[string]string{
		"empty":            "",
		"only punctuation": "...",
		"no stop":          "The harbour master closed the northern ferry terminal",
		"dangling word":    "The harbour master closed the.",
		"comma":            "the harbour master closed the terminal , .",
		"cut phrase":       "The harbour master closed the northern ferry.",
		"too short":        "The harbour master closed the terminal. It shut.",
		"no verb":          "The northern ferry terminal on Friday.",
		"no main verb":     "Ida Voss, who was on the council.",
	} {
		if ending(broken).Value != 1 {
			t.Errorf("%s: %q passes", why, broken)
		}
	}
	wantCost(t, "ending", Episode{Summary: "The council voted to close the"}, 1, []int{4, 5, 6})
}
