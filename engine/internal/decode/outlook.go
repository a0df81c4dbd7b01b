package decode

import (
	"slices"
	"strings"

	"reins/engine/control"
	"reins/engine/internal/english"
	"reins/metrics"
	"reins/models/policy"
)

const (
	// shortestSentence is the fewest words in which a policy can be expected to write another.
	shortestSentence = 8
	// firmRun is how many tokens it takes to tell which part of a document is being copied.
	firmRun = 3
)

// trails says where copying on from each token of a document would lead. A
// summarizer mostly copies, so this lets it pick a sentence that fits its words
// before it begins one, which a bare countdown tells it only when it is too late.
type trails struct {
	tokens []int
	// words counts those begun before each token.
	words []int
	// For each token, the counts of words at which its sentence could end: at its pauses, and last at its stop.
	ends [][]int
	// breaks lists the tokens after which a sentence of a summary might begin.
	breaks []int
	places map[int][]int
}

func (w Writer) trailsOf(source *Source) *trails {
	if source.trails != nil {
		return source.trails
	}
	t := &trails{places: map[int][]int{}}
	source.trails = t
	for _, sentence := range metrics.Sentences(source.document) {
		tokens := afterSpace(source.Vocabulary, sentence)
		if len(t.tokens)+len(tokens) > w.SourceTokens {
			break
		}
		t.add(source.Vocabulary, tokens, w.Tokenized)
	}
	return t
}

// add counts words from the start of the sentence, since no trail leads past its end.
func (t *trails) add(vocabulary policy.Vocabulary, tokens []int, tokenized bool) {
	text := vocabulary.Decode(tokens)
	var ends []int
	for _, beginning := range english.Clauses(text, tokenized) {
		ends = append(ends, metrics.WordCount(beginning))
	}
	ends = append(ends, metrics.WordCount(text))
	var written wordCounter
	for i, token := range tokens {
		piece := vocabulary.Piece(token)
		if i == len(tokens)-1 || strings.HasSuffix(piece, ",") {
			t.breaks = append(t.breaks, len(t.tokens))
		}
		t.places[token] = append(t.places[token], len(t.tokens))
		t.tokens, t.words, t.ends = append(t.tokens, token), append(t.words, written.words), append(t.ends, ends)
		written = written.after(piece)
	}
}

// trail is the run of tokens that a draft ends in, and where in the document it is found to end.
type trail struct {
	run  int
	ends []int
}

// start is the trail of a new sentence, which may begin at the document's own beginning.
func (t *trails) start() trail { return trail{ends: append([]int{-1}, t.breaks...)} }

func (t *trails) follow(before trail, token int, text string) trail {
	next := trail{run: before.run + 1, ends: extendRun(t.tokens, before.ends, token)}
	switch {
	case betweenSentences(text):
		// The stop may yet turn out to be an abbreviation's, so the run is kept as well.
		return trail{ends: append(next.ends, t.start().ends...)}
	case next.ends == nil:
		return trail{run: 1, ends: t.places[token]}
	}
	return next
}

// cue gives each token that would go on copying the best that it could lead to.
func (t *trails) cue(d draft, window control.Window) (policy.Outlook, []policy.Hint) {
	outlook := policy.Outlook{On: true, Run: d.trail.run}
	var hints []policy.Hint
	for _, end := range d.trail.ends {
		if end+1 == len(t.tokens) || t.tokens[end+1] < 0 {
			continue
		}
		hint := policy.Hint{Token: t.tokens[end+1], Effect: t.leadsTo(end+1, d.written.words, window)}
		if i := slices.IndexFunc(hints, func(h policy.Hint) bool { return h.Token == hint.Token }); i < 0 {
			hints = append(hints, hint)
		} else {
			hints[i].Effect = min(hints[i].Effect, hint.Effect)
		}
		if d.trail.run >= firmRun && (outlook.Ahead == 0 || hint.Effect < outlook.Ahead) {
			outlook.Ahead = hint.Effect
		}
	}
	return outlook, hints
}

// leadsTo says how a summary of so many words would end up by copying from a place on.
func (t *trails) leadsTo(place, written int, window control.Window) policy.Effect {
	ends := t.ends[place]
	total := func(end int) int { return written + end - t.words[place] }
	fits := func(end int) bool { return end >= t.words[place] && window.Miss(total(end)) == 0 }
	switch stop := ends[len(ends)-1]; {
	case fits(stop):
		return policy.FitsSentence
	case slices.ContainsFunc(ends, fits):
		return policy.FitsClause
	case total(stop)+shortestSentence <= window.Max:
		return policy.LeavesRoom
	case total(stop) < window.Min:
		return policy.LeavesScrap
	}
	return policy.Overruns
}
