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
	case contesting:
		return s.contests.Command()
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

// Copyable is the chosen output, or whatever the studies or the contests offer.
func (s *Screen) Copyable() string {
	switch {
	case s.mode() == studying:
		return s.studies.Copyable()
	case s.mode() == contesting:
		return s.contests.Copyable()
	case s.mode() == reading && s.reader.page == outputsPage:
		return s.reader.outputs.Summary()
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
	var counts []string
	for _, n := range e.Counts {
		counts = append(counts, strconv.Itoa(n))
	}
	add("--counts", strings.Join(counts, ","))
	add("--drafts", e.Drafts)
	add("--control", strings.Join(e.Controls, ","))
	// The flag cannot name no metric, and ROUGE costs the least.
	add("--metrics", cmp.Or(strings.Join(e.Metrics, ","), report.Rouge))
	count("--beam", e.Decoding.Beam)
	set("--strict", e.Decoding.Strict)
	set("--block-trigrams", e.Decoding.BlockTrigrams)
	count("--words", e.Rouge.Words)
	count("--bytes", e.Rouge.Bytes)
	count("--reference-bytes", e.ReferenceBytes)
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
		if slices.Contains(report.Requests(), system.Requests) && system.Requests != report.Reference {
			e.Requests = system.Requests
		}
		if system.File != "" || system.Model.Extracts || system.Cut && system.Decoding.Beam == 0 {
			continue
		}
		// What a rival's name adds was not asked of the others.
		aids := system.Model.Aids
		e.Decoding.Strict = e.Decoding.Strict || system.Decoding.Strict && !aids.Strict
		e.Decoding.BlockTrigrams = e.Decoding.BlockTrigrams || system.Decoding.BlockTrigrams && !system.Model.BlockTrigrams
		if system.Decoding.Beam != system.Model.Beam && aids.BestOf == 0 {
			e.Decoding.Beam = system.Decoding.Beam
		}
	}
	for _, output := range r.Outputs {
		if e.Limit = max(e.Limit, output.Document+1); output.Position > 0 {
			e.Requests = report.Positions
		}
	}
	for count := range strings.SplitSeq(setting(r.Signatures.Length, "words"), ",") {
		if n, err := strconv.Atoi(count); err == nil {
			e.Counts = append(e.Counts, n)
		}
	}
	e.Drafts = sharedDrafter(r)
	readScorers(&e, r.Signatures)
	return e
}

// sharedDrafter is empty unless all the systems that rewrite had the same.
func sharedDrafter(r report.Report) string {
	var drafters []string
	for _, system := range r.Systems() {
		// It is the last of its signature, since a command may have the separator in it.
		if _, drafter, named := strings.Cut(system.Signatures.Drafts, "|drafter:"); named {
			drafters = append(drafters, drafter)
		}
	}
	if len(slices.Compact(drafters)) != 1 {
		return ""
	}
	return drafters[0]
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
	e.ReferenceBytes, _ = strconv.Atoi(setting(s.Rouge, "reference-bytes"))
	e.Rouge.Unicode = setting(s.Rouge, "tokens") == "unicode"
	e.Encoder, e.MoverEncoder = setting(s.BERTScore, "model"), setting(s.MoverScore, "model")
}

// setting reads one name:value of a signature.
func setting(signature, name string) string {
	_, rest, _ := strings.Cut(signature, "|"+name+":")
	value, _, _ := strings.Cut(rest, "|")
	return value
}
