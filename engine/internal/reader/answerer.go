package reader

import (
	"fmt"
	"strings"

	"reins/engine/control"
	"reins/models"
	"reins/models/tensor"
)

// The limits of Chan et al., in word pieces.
const (
	// ContextPieces is how much of a context is read.
	ContextPieces = 128
	// QuestionPieces is the longest question that gets an answer.
	QuestionPieces = 250
)

// Answerer is a control.Answerer. An answer's start and end are each the best
// of [CLS] and the context's pieces, chosen independently.
type Answerer struct {
	model *models.Answerer
	scope *tensor.Scope
}

// NewAnswerer answers with the model's weights as they are at each call.
func NewAnswerer(s *tensor.Scope, model *models.Answerer) *Answerer {
	return &Answerer{model: model, scope: s}
}

// Free releases the model.
func (a *Answerer) Free() { a.model.Free() }

// Signature says how the answers are found.
func (a *Answerer) Signature() string {
	return fmt.Sprintf("answerer:%s@%s|context:%d", a.model.Name, shortRevision(a.model.Revision), ContextPieces)
}

// Answer implements control.Answerer.
func (a *Answerer) Answer(questions, contexts []string) ([]string, error) {
	if len(questions) != len(contexts) {
		return nil, fmt.Errorf("%d questions cannot be paired with %d contexts", len(questions), len(contexts))
	}
	var pairs []models.Pair
	var asked []int
	for i, question := range questions {
		pair := a.model.Encode(strings.ReplaceAll(question, control.Mask, models.Mask), contexts[i], ContextPieces)
		if pair.QuestionPieces <= QuestionPieces && len(pair.Pieces) > 0 {
			pairs, asked = append(pairs, pair), append(asked, i)
		}
	}
	answers := make([]string, len(questions))
	for pass := range passes(pairs, func(pair models.Pair) int { return len(pair.Tokens) }) {
		var firsts, lasts []int
		a.scope.Gradients(false, func(s *tensor.Scope) {
			starts, ends := a.model.Logits(s, pass, 0)
			firsts, lasts = argmax(s, starts), argmax(s, ends)
		})
		if err := a.scope.Err(); err != nil {
			return nil, err
		}
		for i, pair := range pass {
			answers[asked[i]] = pair.Answer(firsts[i], lasts[i])
		}
		asked = asked[len(pass):]
	}
	return answers, nil
}
