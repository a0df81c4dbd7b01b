package monitor

import (
	"slices"

	"reins/tui/internal/chart"
	"reins/tui/internal/draw"
)

const (
	chartsInRow = 3
	// chartHeight is the least at which a chart is worth drawing.
	chartHeight = 7
	// threeRowHeight is the least height at which each λ has its own chart, under its cost.
	threeRowHeight = 27
	// overlaidWidth is the least at which three charts in a row have room for each run's value.
	overlaidWidth = 110
)

// placed is a chart as it was last drawn, counted from the corner of the page.
type placed struct {
	figure              figure
	x, y, width, height int
	plot                chart.Plot
}

// crowded reports whether there are more constraints than a row has charts.
func (m *Monitor) crowded() bool { return len(m.constraints()) > chartsInRow }

// chosen is the constraint whose charts show when there is no room for all.
func (m *Monitor) chosen() int { return max(m.constraintIndex(m.constraint), 0) }

func (m *Monitor) costsAndLambdas() (costs, lambdas []figure) {
	for _, constraint := range m.constraints() {
		costs, lambdas = append(costs, cost(constraint.Name)), append(lambdas, lambda(constraint.Name))
	}
	return costs, lambdas
}

// order lists the charts of CMDP that the focus goes through, shown or not.
func (m *Monitor) order() []figure {
	costs, lambdas := m.costsAndLambdas()
	if len(costs) > 0 && m.sharesLambdas() {
		lambdas = []figure{allLambdas}
	}
	return slices.Concat(costs, lambdas, []figure{reward, policyLoss})
}

// sharesLambdas reports whether the multipliers have one chart, which several runs could not share too.
func (m *Monitor) sharesLambdas() bool { return !m.tall && !m.crowded() && len(m.overlays) == 0 }

// focused is the chart that the keys act on.
func (m *Monitor) focused() figure {
	if !m.showsCMDP() {
		return likelihoodLoss
	}
	if order := m.order(); !slices.Contains(order, m.focus) {
		return order[0]
	}
	return m.focus
}

func (m *Monitor) focusOn(f figure) {
	if m.focus = f; m.constraintIndex(f.Of) >= 0 {
		m.constraint = f.Of
	}
}

// cmdpRows has each cost, then the multipliers, the reward and the loss.
func (m *Monitor) cmdpRows(width, height int) [][]figure {
	m.tall = height >= threeRowHeight
	costs, lambdas := m.costsAndLambdas()
	switch {
	case len(costs) == 0:
		return [][]figure{{reward, policyLoss}}
	case len(m.overlays) > 0 && width < overlaidWidth:
		rows := [][]figure{{costs[m.chosen()], lambdas[m.chosen()]}, {reward, policyLoss}}
		if height >= chartHeight+3 {
			return rows
		}
		if slices.Contains(rows[1], m.focused()) {
			return rows[1:]
		}
		return rows[:1]
	case m.crowded() && height < 2*chartHeight, height < chartHeight+3:
		row := []figure{costs[m.chosen()], lambdas[m.chosen()], reward}
		if m.sharesLambdas() {
			row[1] = allLambdas
		}
		if m.focused() == policyLoss {
			row[2] = policyLoss
		}
		return [][]figure{row}
	case m.crowded():
		rows := slices.Collect(slices.Chunk(costs, chartsInRow))
		from, to := m.chartList.Window(m.chosen()/chartsInRow, len(rows), height/chartHeight-1)
		return append(rows[from:to], []figure{lambdas[m.chosen()], reward, policyLoss})
	case m.tall && m.stepsOfAll((*history).likelihoodSteps).Empty():
		return [][]figure{costs, lambdas, {reward, policyLoss}}
	case m.tall:
		return [][]figure{costs, lambdas, {reward, policyLoss, likelihoodLoss}}
	case m.sharesLambdas():
		return [][]figure{costs, {allLambdas, reward, policyLoss}}
	}
	return [][]figure{costs, {lambdas[m.chosen()], reward, policyLoss}}
}

func (m *Monitor) cmdpCharts(a draw.Area) []string {
	return m.charts(a, m.cmdpRows(a.Width, a.Height)...)
}

func (m *Monitor) oneChart(a draw.Area, f figure) []string { return m.charts(a, []figure{f}) }

// charts shares out an area, which lies in the corner of the page, and notes where each chart went.
func (m *Monitor) charts(a draw.Area, rows ...[]figure) []string {
	var lines []string
	focused, several := m.focused(), len(rows[0]) > 1 || len(rows) > 1
	for r, row := range rows {
		var blocks [][]string
		y, height := len(lines), a.Height*(r+1)/len(rows)-len(lines)
		for i, f := range row {
			x := a.Width * i / len(row)
			in := a.Sized(a.Width*(i+1)/len(row)-x, height)
			c := m.chartOf(in, f)
			c.Focused = several && f == focused
			block, plot := c.Draw(in)
			blocks, m.placed = append(blocks, block), append(m.placed, placed{f, x, y, in.Width, height, plot})
		}
		lines = append(lines, draw.Beside(blocks...)...)
	}
	return lines
}
