// Package metrics measures summaries: words, tokens and sentences, ROUGE,
// copied fragments, the arithmetic of BERTScore, and statistics over scores.
//
// It is pure Go. Every function is deterministic and safe for concurrent use.
package metrics
