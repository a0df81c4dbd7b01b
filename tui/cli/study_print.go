package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reins/engine/study"
)

func describeRaters(raters []study.Rater, size int) string {
	var parts []string
	for _, rater := range raters {
		parts = append(parts, fmt.Sprintf("%s %d/%d", rater.Name, rater.Answers, size))
	}
	return strings.Join(parts, ", ")
}

func (a *app) printStudyResults(r study.Results, effect float64) {
	a.printf("%s, %s; %s", r.Study, count(r.Documents, "document"), describeRaters(r.Raters, r.Size))
	for _, table := range [][][]string{meansTable(r), agreementTable(r), comparisonsTable(r, effect)} {
		if len(table) > 1 {
			a.printf("")
			a.printTable(table)
		}
	}
	if hasPower(r) {
		a.printf("\nPower at the observed difference adds little to the test: judge the study by the power at %g.", effect)
	}
	a.printf("\n%s", r.Signature)
}

func hasPower(r study.Results) bool {
	return slices.ContainsFunc(r.Comparisons, func(c study.Comparison) bool { return c.Power != nil })
}

func meansTable(r study.Results) [][]string {
	table := [][]string{{"measure", "system", "mean [95% interval]", "documents"}}
	for _, m := range r.Measures {
		table = append(table, []string{study.Heading(m.Name), m.String(), fmt.Sprintf("%6.2f [%.2f, %.2f]", m.Mean, m.Low, m.High), strconv.Itoa(m.Documents)})
	}
	return table
}

func agreementTable(r study.Results) [][]string {
	alpha := func(value *float64) string {
		if value == nil {
			return "undefined"
		}
		return fmt.Sprintf("%.3f", study.Rounded(*value, 3))
	}
	table := [][]string{{"Krippendorff's α", "nominal", "ordinal", "interval", "summaries"}}
	for _, found := range r.Agreement {
		table = append(table, []string{study.Label(found.Question), alpha(found.Nominal), alpha(found.Ordinal), alpha(found.Interval), strconv.Itoa(found.Summaries)})
	}
	return table
}

func comparisonsTable(r study.Results, effect float64) [][]string {
	table := [][]string{{"measure", "a", "b", "a − b", "p"}}
	if hasPower(r) {
		table[0] = append(table[0], fmt.Sprintf("power at %g", effect), "at observed", "false alarms")
	}
	for _, c := range r.Comparisons {
		row := []string{study.Heading(c.Measure), c.A.String(), c.B.String(), fmt.Sprintf("%+.2f", study.Rounded(c.Difference, 2)), fmt.Sprintf("%.5f", c.P)}
		if power := c.Power; power != nil {
			row = append(row, fmt.Sprintf("%.2f", power.AtEffect), fmt.Sprintf("%.2f", power.AtObserved), fmt.Sprintf("%.2f", power.FalseAlarms))
		}
		table = append(table, row)
	}
	return table
}
