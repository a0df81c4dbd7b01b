package metrics

import (
	"strings"
	"testing"
)

// The stems are those of PorterStemmer in NLTK 3.10.4.
func TestStemsEqualNLTK(t *testing.T) {
	const pairs = `
		skies:sky dying:die news:news innings:inning proceed:proceed ties:tie ponies:poni classes:class
		cats:cat died:die cried:cri agreed:agre feed:feed bled:bled sing:sing hopping:hop falling:fall
		hoping:hope aged:age owed:owe troubled:troubl sized:size snowing:snow happy:happi enjoy:enjoy
		dyed:dy yearly:yearli relational:relat rational:ration conditionally:condit possibly:possibl
		hopefully:hope geology:geolog organization:organ decisiveness:decis sensitivity:sensit
		electrical:electr goodness:good formative:form adoption:adopt opinion:opinion replacement:replac
		element:element agreement:agreement cease:ceas rate:rate controlling:control roll:roll 1990s:1990`
	for pair := range strings.FieldsSeq(pairs) {
		word, want, _ := strings.Cut(pair, ":")
		if got := stem(word); got != want {
			t.Errorf("stem(%q) = %q, want %q", word, got, want)
		}
	}
}
