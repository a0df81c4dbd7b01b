package evaluate

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reins/engine/report"
)

// Command is that of the form, of the evaluation under way, or of the report in view.
func (s *Screen) Command() []string {
	switch s.mode() {
	case studying:
		return s.studies.Command()
	case running:
		return command(s.job.asked)
	case settingUp:
		if evaluation, wrong, _ := s.form.evaluation(); wrong == nil {
			return command(evaluation)
		}
	case reading:
		return command(s.reader.asked)
	}
	return nil
}

// Copyable is the chosen output, or whatever the studies offer.
func (s *Screen) Copyable() string {
	switch outputs := s.reader.outputs; {
	case s.mode() == studying:
		return s.studies.Copyable()
	case s.mode() == reading && s.reader.page == outputsPage && len(outputs.sorted) > 0:
		return outputs.sorted[outputs.chosen].Summary
	}
	return ""
}

func command(e report.Evaluation) []string {
	words := []string{"reins", "evaluate"}
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, value)
		}
	}
	count := func(flag string, n int) {
		if n > 0 {
			add(flag, strconv.Itoa(n))
		}
	}
	set := func(flag string, on bool) {
		if on {
			words = append(words, flag)
		}
	}
	add("--model", e.Model)
	add("--from", e.From)
	for _, rival := range e.Against {
		add("--against", rival)
	}
	add("--corpus", e.Corpus)
	add("--split", e.Split)
	count("--limit", e.Limit)
	add("--requests", e.Requests)
	add("--control", strings.Join(e.Controls, ","))
	// The flag cannot name no metric, and ROUGE costs the least.
	add("--metrics", cmp.Or(strings.Join(e.Metrics, ","), report.Rouge))
	count("--beam", e.Decoding.Beam)
	set("--strict", e.Decoding.Strict)
	set("--block-trigrams", e.Decoding.BlockTrigrams)
	count("--words", e.Rouge.Words)
	count("--bytes", e.Rouge.Bytes)
	set("--unicode", e.Rouge.Unicode)
	add("--encoder", e.Encoder)
	add("--mover-encoder", e.MoverEncoder)
	if e.Seed != 0 {
		add("--seed", strconv.FormatUint(e.Seed, 10))
	}
	return words
}

// repeatMark is what a report adds to the name of a system that it has twice.
var repeatMark = regexp.MustCompile(` #\d+$`)

// reconstruct reads from a report what it was asked, given the path of its corpus.
func reconstruct(r report.Report, corpus string) report.Evaluation {
	e := report.Evaluation{From: r.File, Corpus: corpus, Split: r.Split, Controls: r.Controls, Seed: r.Seed}
	if r.File == "" {
		e.Model = r.Model.Name
	}
	for i, system := range r.Systems() {
		name := cmp.Or(system.File, repeatMark.ReplaceAllString(system.Model.Name, ""))
		// One file may hold several systems.
		if i > 0 && (system.File == "" || name != e.From && !slices.Contains(e.Against, name)) {
			e.Against = append(e.Against, name)
		}
		if system.Requests == report.All || system.Requests == report.Positions {
			e.Requests = system.Requests
		}
		if system.File != "" {
			continue
		}
		e.Decoding.Strict, e.Decoding.BlockTrigrams = system.Decoding.Strict, system.Decoding.BlockTrigrams
		if system.Decoding.Beam != system.Model.Beam {
			e.Decoding.Beam = system.Decoding.Beam
		}
	}
	for _, output := range r.Outputs {
		if e.Limit = max(e.Limit, output.Document+1); output.Position > 0 {
			e.Requests = report.Positions
		}
	}
	readScorers(&e, r.Signatures)
	return e
}

func readScorers(e *report.Evaluation, s report.Signatures) {
	for _, metric := range [][2]string{{report.Rouge, s.Rouge}, {report.BERTScore, s.BERTScore}, {report.MoverScore, s.MoverScore}, {report.QA, s.QA}} {
		if metric[1] != "" {
			e.Metrics = append(e.Metrics, metric[0])
		}
	}
	// A limit of "all" reads as 0.
	e.Rouge.Words, _ = strconv.Atoi(setting(s.Rouge, "words"))
	e.Rouge.Bytes, _ = strconv.Atoi(setting(s.Rouge, "bytes"))
	e.Rouge.Unicode = setting(s.Rouge, "tokens") == "unicode"
	e.Encoder, e.MoverEncoder = setting(s.BERTScore, "model"), setting(s.MoverScore, "model")
}

// setting reads one name:value of a signature.
func setting(signature, name string) string {
	_, rest, _ := strings.Cut(signature, "|"+name+":")
	value, _, _ := strings.Cut(rest, "|")
	return value
}
