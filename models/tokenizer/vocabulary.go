package tokenizer

import (
	"encoding/json"
	"fmt"
)

// vocabulary numbers tokens, spelt as in tokenizer.json, from 0 with no gaps.
type vocabulary struct {
	tokens  []string
	special []bool
	ids     map[string]int
}

func newVocabulary(tokens []string, added []addedToken) (*vocabulary, error) {
	v := &vocabulary{tokens: tokens, special: make([]bool, len(tokens)), ids: make(map[string]int, len(tokens))}
	for _, token := range added {
		switch {
		case !token.Special:
			return nil, unsupported(fmt.Sprintf("the ordinary added token %q", token.Content))
		case token.ID == len(v.tokens):
			v.tokens, v.special = append(v.tokens, token.Content), append(v.special, true)
		case v.contains(token.ID) && v.tokens[token.ID] == token.Content:
			v.special[token.ID] = true
		default:
			return nil, fmt.Errorf("the added token %q has id %d, which disagrees with the vocabulary", token.Content, token.ID)
		}
	}
	for id, token := range v.tokens {
		v.ids[token] = id
	}
	return v, nil
}

// numberedVocabulary reads the form that maps each token to its id.
func numberedVocabulary(c *config) (*vocabulary, error) {
	var ids map[string]int
	if err := json.Unmarshal(c.Model.Vocab, &ids); err != nil {
		return nil, fmt.Errorf("vocabulary: %w", err)
	}
	tokens := make([]string, len(ids))
	for token, id := range ids {
		if id < 0 || id >= len(tokens) || tokens[id] != "" {
			return nil, fmt.Errorf("the vocabulary does not number its %d tokens from 0, once each", len(ids))
		}
		tokens[id] = token
	}
	return newVocabulary(tokens, c.AddedTokens)
}

func (v *vocabulary) contains(id int) bool { return id >= 0 && id < len(v.tokens) }

// textID looks a token up among those that text may become.
func (v *vocabulary) textID(token string) (int, bool) {
	id, ok := v.ids[token]
	return id, ok && !v.special[id]
}
