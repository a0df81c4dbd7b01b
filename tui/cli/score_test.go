package cli

import (
	"math"
	"testing"

	"reins/internal/expect"
	"reins/models/modeltest"
)

func near(t *testing.T, what string, got *float64, want float64) {
	t.Helper()
	if got == nil {
		t.Errorf("%s is missing", what)
	} else if math.Abs(*got-want) > 0.01 {
		t.Errorf("%s is %v, want %v", what, *got, want)
	}
}

func TestScoreGivesEachRowWhatItsTextsAllow(t *testing.T) {
	u := newUser(t)
	path := u.file("rows.jsonl", `{"id": "swapped", "candidate": "cats sleep\ndogs bark", "reference": "dogs bark\ncats sleep"}
{"id": "copied", "candidate": "dogs bark, loudly", "document": "all dogs bark , often"}
{"id": "empty", "candidate": "", "reference": "dogs bark", "document": "dogs bark"}`)
	r := u.run("score", path, "--json")
	scores, fields := rows[scoreRow](t, r.stdout), rows[object](t, r.stdout)
	near(t, "ROUGE-Lsum", scores[0].RougeLsum, 100)
	near(t, "ROUGE-L", scores[0].RougeL, 50)
	near(t, "coverage", scores[1].Coverage, 3.0/4)
	near(t, "density", scores[1].Density, 9.0/4)
	near(t, "an empty candidate's ROUGE-1", scores[2].Rouge1, 0)
	wantFields(t, fields[0], false, "coverage", "bertscore")
	wantFields(t, fields[1], false, "rouge1")
	wantFields(t, fields[2], true, "id", "rouge1", "rouge2", "rougeL", "rougeLsum", "coverage", "density")
	expect.Contains(t, r.stderr, "1 empty candidate")

	near(t, "tokenised coverage", rows[scoreRow](t, u.run("score", path, "--json", "--tokenized").stdout)[1].Coverage, 1.0/3)
	near(t, "ROUGE-1 of ten bytes", rows[scoreRow](t, u.run("score", path, "--json", "--bytes", "10").stdout)[0].Rouge1, 0)
	expect.Contains(t, lastLine(u.run("score", path).stdout), "mean", "50.00")
}

func TestScoreWarnsOfDroppedScripts(t *testing.T) {
	u := newUser(t)
	path := u.file("hindi.jsonl", `{"candidate": "आज मौसम अच्छा है", "reference": "आज मौसम अच्छा है"}`)
	expect.Contains(t, u.run("score", path).stderr, "--unicode")
	near(t, "ROUGE-1", rows[scoreRow](t, u.run("score", path, "--json", "--unicode").stdout)[0].Rouge1, 100)
}

func TestBERTScoreTakesTheClosestReference(t *testing.T) {
	u := newUser(t)
	path := u.file("rows.jsonl", `{"candidate": "the bridge is open", "references": ["prices rose again", "the bridge is open"]}
{"candidate": "the bridge is open", "document": "no reference here"}
{"candidate": "the bridge is open", "reference": "prices rose again"}`)
	scores := rows[scoreRow](t, u.run("score", path, "--json", "--metrics", "bertscore", "--encoder", modeltest.BERT(t)).stdout)
	near(t, "with itself among the references", scores[0].BERTScore, 100)
	if scores[1].BERTScore != nil || *scores[2].BERTScore > 99.9 {
		t.Errorf("got %v without a reference, and %v with another text", scores[1].BERTScore, *scores[2].BERTScore)
	}
}

func TestScoreGivesMoverScoreToRowsWithReferences(t *testing.T) {
	u := newUser(t)
	path := u.file("rows.jsonl", `{"candidate": "the mill", "references": ["the mill", "the mill"]}
{"candidate": "the mill", "document": "no reference here"}`)
	r := u.run("score", path, "--json", "--metrics", "moverscore", "--mover-encoder", modeltest.DistilBERT(t))
	near(t, "against itself", rows[scoreRow](t, r.stdout)[0].MoverScore, 100)
	wantFields(t, rows[object](t, r.stdout)[1], false, "moverscore", "rouge1")
	expect.Contains(t, r.stderr, "moverscore|unigram", "no score for 1 row")
}
