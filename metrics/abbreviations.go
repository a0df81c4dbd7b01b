package metrics

import "regexp"

// All are in lower case and lack their last dot. Those that are also common
// words ("sun", "mar", "ill") are left out: they end sentences too often.
var (
	// leadingAbbreviations introduce what follows, so never end a sentence.
	leadingAbbreviations = setOf(`mr mrs ms messrs dr prof rev fr hon gov sen rep pres gen col maj
		capt cmdr lt sgt cpl pvt pfc spc adm brig supt insp det mt vs v cf e.g i.e approx`)

	// otherAbbreviations may end a sentence, sharing their dot with it.
	otherAbbreviations = setOf(`jr sr st inc corp co ltd bros dept univ assn ave blvd rd ft etc al ph.d
		jan feb aug sept oct nov dec apr calif fla conn colo ariz mich minn tenn okla`)

	// numberAbbreviations are abbreviations only before a number: "No. 1".
	numberAbbreviations = setOf("no nos fig figs eq eqs sec vol p pp ch art mar jun jul sep")

	dottedAcronym = regexp.MustCompile(`(^|-)\pL(\.\pL)+$`)
)

// isAbbreviation reports whether a dot after the lower-cased stem belongs to it.
func isAbbreviation(stem string) bool {
	return leadingAbbreviations[stem] || otherAbbreviations[stem] || dottedAcronym.MatchString(stem)
}
