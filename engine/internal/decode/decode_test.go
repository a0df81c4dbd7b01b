package decode

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"reins/engine/control"
	"reins/internal/expect"
	"reins/models"
	"reins/models/modeltest"
	"reins/models/policy"
	"reins/models/tensor"
)

const rounding = 1e-3

// bench is a tiny network that has read two documents of different lengths.
type bench struct {
	Writer
	t        *testing.T
	s        *tensor.Scope
	model    *models.Policy
	sources  []*Source
	encoding Reading
}

// eachBench tests each architecture under both signals, with added weights that have an effect.
func eachBench(t *testing.T, test func(*testing.T, *bench)) {
	for architecture, folder := range map[string]string{"t5": modeltest.T5(t), "gpt2": modeltest.GPT2(t), "bart": modeltest.BART(t)} {
		for _, signals := range []Signals{{Cues, Cues, Cues}, {Token, Prefix, Token}} {
			bins := control.Bins{2, 4}
			additions := signals.Additions(bins)
			additions.AdapterRank = 2
			t.Run(architecture+"/"+string(signals.Length), func(t *testing.T) {
				expect.NoError(t, tensor.Run(tensor.Device{Threads: 1}, func(s *tensor.Scope) error {
					model, err := models.LoadPolicy(t.Context(), s, models.Origin{Name: folder}, additions)
					expect.NoError(t, err)
					defer model.Free()
					randomise(s, model.Get(slices.Concat(model.Under(models.AdapterWeights), model.Under(models.ControlWeights))))
					writer := Writer{Policy: model.Policy, Lean: model.Lean, Bins: bins, Signals: signals, SourceTokens: 64}
					var plan Plan
					for i, document := range []string{"the ferry crews said the strike was for pay", "a mill"} {
						writer.Add(&plan, document, control.Request{Entities: []string{"ferry crews"}}, uint64(i))
					}
					b := &bench{Writer: writer, t: t, s: s, model: model, sources: plan.Sources, encoding: writer.Read(s, plan.Sources, 0)}
					test(t, b)
					return nil
				}))
			})
		}
	}
}

func randomise(s *tensor.Scope, weights []*tensor.Tensor) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, weight := range weights {
		values := s.Floats(weight)
		for i := range values {
			values[i] = float32(0.1 * random.NormFloat64())
		}
		s.Assign(weight, s.FromFloats(values, weight.Shape()...))
	}
}

// pieces are few enough to enumerate, and make words and endings frequent.
var pieces = []string{"", " a", "b", " ", " c"}

// narrowed is a policy and a vocabulary of only those pieces. The first ends a summary.
type narrowed struct {
	policy.Policy
	// endBias is added to the end token's logit.
	endBias float32
}

func (n narrowed) Logits(s *tensor.Scope, states *tensor.Tensor) *tensor.Tensor {
	bias := make([]float32, len(pieces))
	bias[n.End()] = n.endBias
	return s.Add(s.Narrow(n.Policy.Logits(s, states), 1, 0, len(pieces)), s.FromFloats(bias, len(bias)))
}

func (narrowed) End() int            { return 0 }
func (narrowed) Target(string) []int { return []int{1, 2, 4, 1} }

func (narrowed) Piece(token int) string {
	if token < 0 || token >= len(pieces) {
		return ""
	}
	return pieces[token]
}

func (narrowed) Decode(tokens []int) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(narrowed{}.Piece(token))
	}
	return text.String()
}

func (b *bench) narrow(endBias float32) {
	n := narrowed{b.model.Policy, endBias}
	b.Policy = n
	for _, source := range b.sources {
		*source = Source{Source: policy.Source{Tokens: source.Tokens, Vocabulary: n}, document: "ab c a"}
	}
}

func (b *bench) write(rows []Row, options Options) []Result {
	b.t.Helper()
	results, err := b.Write(b.t.Context(), b.s, b.encoding, rows, options)
	expect.NoError(b.t, err)
	return results
}

// score returns each row's log-probabilities from a training pass.
func (b *bench) score(rows []Row, summaries [][]int, temperature float64) (byRow [][]float32) {
	b.t.Helper()
	b.s.Gradients(true, func(s *tensor.Scope) {
		all := s.Floats(b.Score(s, b.encoding, rows, summaries, temperature))
		expect.NoError(b.t, s.Err())
		for _, summary := range summaries {
			byRow, all = append(byRow, all[:len(summary)]), all[len(summary):]
		}
	})
	return byRow
}

func sum(values []float32) (total float64) {
	for _, value := range values {
		total += float64(value)
	}
	return total
}

func near(a, b float64) bool { return math.Abs(a-b) <= rounding }

func mixedRows() (rows []Row) {
	for i, request := range []control.Request{
		{Length: 1, Abstractiveness: 3}, {Length: 3, Entities: []string{"ferry crews", "c"}}, {Words: 4}, {},
		{Length: 2, Entities: []string{"pay"}, Abstractiveness: 2}, {Words: 1},
	} {
		rows = append(rows, Row{Row: policy.Row{Source: i / 2 % 2, Seed: uint64(i)}, Request: request})
	}
	return rows
}

func TestRescoringGivesTheLogProbabilitiesDrawnWith(t *testing.T) {
	eachBench(t, func(t *testing.T, b *bench) {
		rescore := func(options Options, dropout float64) {
			b.encoding = b.Read(b.s, b.sources, dropout)
			results := b.write(mixedRows(), options)
			var summaries [][]int
			for _, result := range results {
				summaries = append(summaries, result.Tokens)
			}
			for i, scores := range b.score(mixedRows(), summaries, options.Temperature) {
				if !near(sum(scores), results[i].LogProbability) {
					t.Errorf("%+v, dropout %v, row %d: scored %v, drawn with %v", options, dropout, i, sum(scores), results[i].LogProbability)
				}
			}
		}
		rescore(Options{MaxTokens: 36, Temperature: 1}, 0.2) // Longer than the cache's first room.
		b.narrow(0)
		rescore(Options{MaxTokens: 10, Temperature: 0.5}, 0)
		rescore(Options{MaxTokens: 10, Temperature: 2}, 0.2)
		rescore(Options{MaxTokens: 6, Beam: 3}, 0.2)
	})
}

func TestRequestsSourcesAndDropoutReachTheScores(t *testing.T) {
	eachBench(t, func(t *testing.T, b *bench) {
		short, long := control.Request{Length: 1}, control.Request{Length: 3}
		rows := []Row{{Request: short}, {Row: policy.Row{Seed: 1}, Request: short}, {Request: long}, {Row: policy.Row{Source: 1}, Request: short}}
		summaries := slices.Repeat([][]int{b.sources[0].Vocabulary.Target("the town")}, len(rows))
		for dropout, want := range map[float64][]bool{0: {true, true, false, false}, 0.2: {true, false, false, false}} {
			b.encoding = b.Read(b.s, b.sources, dropout)
			scores := b.score(rows, summaries, 1)
			for i := range rows {
				if near(sum(scores[i]), sum(scores[0])) != want[i] {
					t.Errorf("dropout %v: %+v scores %v, beside %v", dropout, rows[i], sum(scores[i]), sum(scores[0]))
				}
			}
		}
	})
}

func TestARowIsWrittenTheSameAloneAndInABatch(t *testing.T) {
	eachBench(t, func(t *testing.T, b *bench) {
		b.narrow(-1)
		for _, options := range []Options{{MaxTokens: 5}, {MaxTokens: 5, Beam: 2}, {MaxTokens: 5, Temperature: 1}} {
			together := b.write(mixedRows(), options)
			for i, row := range mixedRows() {
				alone := *b
				alone.encoding = b.Read(b.s, b.sources[row.Source:row.Source+1], 0)
				row.Source = 0
				got := alone.write([]Row{row}, options)[0]
				if !slices.Equal(got.Tokens, together[i].Tokens) || !near(got.LogProbability, together[i].LogProbability) {
					t.Errorf("%+v, row %d: %+v alone, %+v in the batch", options, i, got, together[i])
				}
			}
		}
	})
}

func TestLaterTokensAndPaddingChangeNoEarlierScore(t *testing.T) {
	eachBench(t, func(t *testing.T, b *bench) {
		start := b.sources[0].Vocabulary.Target("the town")
		summaries := [][]int{start, b.sources[0].Vocabulary.Target("the town school was new"), b.sources[0].Vocabulary.Target("the town mill")}
		rows := slices.Repeat([]Row{{Request: control.Request{Length: 2}}}, len(summaries))
		want := b.score(rows[:1], summaries[:1], 1)[0]
		for i, scores := range b.score(rows, summaries, 1) {
			if !slices.EqualFunc(scores[:len(start)], want, func(a, b float32) bool { return near(float64(a), float64(b)) }) {
				t.Errorf("row %d starts %v, want %v", i, scores[:len(start)], want)
			}
		}
	})
}

// enumerate scores every summary of the narrowed vocabulary, keyed by its tokens.
func (b *bench) enumerate(row Row, maxTokens int, temperature float64) map[string]float64 {
	var summaries [][]int
	var extend func([]int)
	extend = func(start []int) {
		for token := range pieces {
			if tokens := append(slices.Clip(start), token); token == b.Policy.End() || len(tokens) == maxTokens {
				summaries = append(summaries, tokens)
			} else {
				extend(tokens)
			}
		}
	}
	extend(nil)
	all := map[string]float64{}
	for i, scores := range b.score(slices.Repeat([]Row{row}, len(summaries)), summaries, temperature) {
		all[fmt.Sprint(summaries[i])] = sum(scores)
	}
	return all
}

func TestAWideBeamFindsTheBestSummary(t *testing.T) {
	eachBench(t, func(t *testing.T, b *bench) {
		b.narrow(-1)
		options := Options{MaxTokens: 3, Beam: 25}
		// A count of words can raise the limit beyond what is enumerated.
		rows := slices.DeleteFunc(mixedRows(), func(row Row) bool { return options.Limit(row.Request) > options.MaxTokens })
		for i, result := range b.write(rows, options) {
			all := b.enumerate(rows[i], options.MaxTokens, 1)
			for tokens, score := range all {
				if score > all[fmt.Sprint(result.Tokens)]+rounding {
					t.Errorf("row %d: %s scores %v, above %+v", i, tokens, score, result)
				}
			}
		}
	})
}

func TestABeamOfOneTakesTheLikeliestTokenAtEachStep(t *testing.T) {
	eachBench(t, func(t *testing.T, b *bench) {
		b.narrow(-3)
		rows := mixedRows()[:1]
		tokens := b.write(rows, Options{MaxTokens: 5})[0].Tokens
		if beam := b.write(rows, Options{MaxTokens: 5, Beam: 1})[0].Tokens; !slices.Equal(beam, tokens) {
			t.Errorf("beam %v, greedy %v", beam, tokens)
		}
		for step, chosen := range tokens {
			var rivals [][]int
			for token := range pieces {
				rivals = append(rivals, append(slices.Clone(tokens[:step]), token))
			}
			scores := b.score(slices.Repeat(rows, len(rivals)), rivals, 1)
			for token := range pieces {
				if scores[token][step] > scores[chosen][step]+rounding {
					t.Errorf("step %d took token %d over the likelier %d", step, chosen, token)
				}
			}
		}
	})
}

func TestSamplesFollowTheSoftmax(t *testing.T) {
	const draws, temperature = 3000, 1.7
	eachBench(t, func(t *testing.T, b *bench) {
		b.narrow(0)
		rows := make([]Row, draws)
		random := rand.New(rand.NewPCG(5, 6))
		for i := range rows {
			rows[i].Seed = random.Uint64()
		}
		counts := map[string]float64{}
		for _, result := range b.write(rows, Options{MaxTokens: 2, Temperature: temperature}) {
			counts[fmt.Sprint(result.Tokens)]++
		}
		for tokens, score := range b.enumerate(Row{}, 2, temperature) {
			p := math.Exp(score)
			if deviation := math.Sqrt(draws * p * (1 - p)); math.Abs(counts[tokens]-draws*p) > 4*deviation+1 {
				t.Errorf("%s drawn %v times, want %.0f ± %.0f", tokens, counts[tokens], draws*p, deviation)
			}
		}
	})
}

func TestStrictDecodingMeetsTheRequest(t *testing.T) {
	eachBench(t, func(t *testing.T, b *bench) {
		// One policy would stop at once, and the other hardly ever.
		for _, endBias := range []float32{10, -2} {
			b.narrow(endBias)
			ended := 0
			for _, options := range []Options{{MaxTokens: 20, Strict: true, Beam: 2}, {MaxTokens: 20, Strict: true, Temperature: 3}} {
				for i, result := range b.write(mixedRows(), options) {
					output := control.Judge(control.Episode{Bins: b.Bins, Request: mixedRows()[i].Request, Summary: result.Text})
					if output.Miss > 0 || output.Miss < 0 && !result.Capped {
						t.Errorf("%+v: %+v", options, output)
					}
					if !result.Capped {
						ended++
					}
				}
			}
			if ended == 0 {
				t.Errorf("with an end bias of %v, no summary ended", endBias)
			}
		}
	})
}

func TestTrigramBlocking(t *testing.T) {
	repeats := func(result Result) bool {
		seen := map[[3]int]bool{}
		for i := range len(result.Tokens) - 2 {
			seen[[3]int(result.Tokens[i:])] = true
		}
		return len(seen) < len(result.Tokens)-2
	}
	eachBench(t, func(t *testing.T, b *bench) {
		b.narrow(-30)
		for _, block := range []bool{false, true} {
			if got := slices.ContainsFunc(b.write(mixedRows(), Options{MaxTokens: 16, Beam: 2, BlockTrigrams: block}), repeats); got == block {
				t.Errorf("blocking: %v, repeats: %v", block, got)
			}
		}
	})
}

func TestEachRowIsReportedFinishedOnceAndLast(t *testing.T) {
	eachBench(t, func(t *testing.T, b *bench) {
		b.narrow(0)
		finished := map[int][]Result{}
		results := b.write(mixedRows(), Options{
			MaxTokens: 6, Beam: 3,
			Finished: func(row int, result Result) { finished[row] = append(finished[row], result) },
			Partial: func(row int, _ string) {
				if finished[row] != nil {
					t.Errorf("row %d went on after it finished", row)
				}
			},
		})
		for row, result := range results {
			if len(finished[row]) != 1 || !slices.Equal(finished[row][0].Tokens, result.Tokens) || result.Capped == slices.Contains(result.Tokens, b.Policy.End()) {
				t.Errorf("row %d: reported %+v, returned %+v", row, finished[row], result)
			}
		}
	})
}

func TestWritingEndsOnCancellationAndOnNaN(t *testing.T) {
	eachBench(t, func(t *testing.T, b *bench) {
		live := tensor.Live()
		b.narrow(-30)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if _, err := b.Write(ctx, b.s, b.encoding, mixedRows(), Options{MaxTokens: 9, Partial: func(int, string) { cancel() }}); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled: error %v", err)
		}
		b.narrow(float32(math.NaN()))
		for _, temperature := range []float64{0, 1} {
			if _, err := b.Write(t.Context(), b.s, b.encoding, mixedRows(), Options{MaxTokens: 9, Temperature: temperature}); !errors.Is(err, ErrNotFinite) {
				t.Errorf("NaN at temperature %v: error %v", temperature, err)
			}
		}
		if tensor.Live() != live {
			t.Errorf("%d tensors left", tensor.Live()-live)
		}
	})
}

func TestWordsAreCountedAsTheirPiecesArrive(t *testing.T) {
	w := Writer{Policy: narrowed{}, Bins: control.Bins{2, 4}, Signals: Signals{Length: Countdown}}
	tokens := []int{3, 2, 2, 1, 3, 3, 2, 0} // " bb a  b", and the end
	if got, want := w.WordOfEach(&Source{Source: policy.Source{Vocabulary: narrowed{}}}, tokens), []int{0, 0, 0, 1, 2, 2, 2, 3}; !slices.Equal(got, want) {
		t.Errorf("words %v, want %v", got, want)
	}
	got := w.countdown(control.Request{Length: 2}, draft{written: wordCounter{}.after("one two")})
	if want := (policy.Countdown{On: true, ToMin: 1, ToMax: 2}); got != want {
		t.Errorf("two words into 3–4: %+v, want %+v", got, want)
	}
}
