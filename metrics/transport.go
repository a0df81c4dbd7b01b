package metrics

import (
	"math"
	"slices"
)

// negligibleMass is what rounding may leave of a mass that has all been moved.
const negligibleMass = 1e-13

// earthMoversDistance is the least cost of moving one set of masses onto another,
// where cost[i][j] is that of moving a unit from from[i] to to[j]. The masses are
// not negative and have the same total, and the costs are finite.
//
// It is exact: mass is sent along successive shortest paths, which may take back
// earlier moves.
func earthMoversDistance(from, to []float64, cost [][]float64) float64 {
	t := transport{
		cost: cost, room: slices.Clone(to), flow: make([][]float64, len(from)),
		sourcePrice: make([]float64, len(from)), sinkPrice: make([]float64, len(to)),
	}
	for i := range t.flow {
		t.flow[i] = make([]float64, len(to))
	}
	for source, left := range from {
		for left > negligibleMass {
			route, found := t.cheapestRoute(source)
			if !found {
				break
			}
			left -= t.send(route, left)
		}
	}
	total := 0.0
	for i, row := range t.flow {
		for j, mass := range row {
			total += mass * cost[i][j]
		}
	}
	return total
}

// transport is a plan that is cheapest for the mass moved so far. Its prices prove
// it: no cost is below its source's and sink's together, and those in use equal them.
type transport struct {
	cost, flow             [][]float64
	room                   []float64
	sourcePrice, sinkPrice []float64
}

// route goes from a source to a sink with room. Each source on the way turns
// some of its mass from the sink that led to it towards the next.
type route struct {
	start, end         int
	viaSource, viaSink []int
}

// cheapestRoute is Dijkstra's search on costs less prices. It is false if no sink has room.
func (t *transport) cheapestRoute(start int) (route, bool) {
	r := route{start: start, viaSource: make([]int, len(t.room)), viaSink: make([]int, len(t.flow))}
	toSource, toSink := infinities(len(t.flow)), infinities(len(t.room))
	settled := make([]bool, len(t.room))
	reach := func(source int, distance float64) {
		toSource[source] = distance
		for sink, cost := range t.cost[source] {
			if further := distance + cost - t.sourcePrice[source] - t.sinkPrice[sink]; !settled[sink] && further < toSink[sink] {
				toSink[sink], r.viaSource[sink] = further, source
			}
		}
	}
	reach(start, 0)
	for {
		if r.end = nearest(toSink, settled); r.end < 0 {
			return r, false
		}
		if t.room[r.end] > negligibleMass {
			break
		}
		settled[r.end] = true
		for source, row := range t.flow {
			if row[r.end] > 0 && math.IsInf(toSource[source], 1) {
				r.viaSink[source] = r.end
				reach(source, toSink[r.end])
			}
		}
	}
	length := toSink[r.end]
	for source, distance := range toSource {
		if !math.IsInf(distance, 1) {
			t.sourcePrice[source] += length - distance
		}
	}
	for sink, distance := range toSink {
		t.sinkPrice[sink] -= length - min(distance, length)
	}
	return r, true
}

// send moves as much of a mass as the route can take, and returns how much that is.
func (t *transport) send(r route, mass float64) float64 {
	mass = min(mass, t.room[r.end])
	for source := r.viaSource[r.end]; source != r.start; source = r.viaSource[r.viaSink[source]] {
		mass = min(mass, t.flow[source][r.viaSink[source]])
	}
	t.room[r.end] -= mass
	for sink := r.end; ; {
		source := r.viaSource[sink]
		if t.flow[source][sink] += mass; source == r.start {
			return mass
		}
		sink = r.viaSink[source]
		t.flow[source][sink] -= mass
	}
}

// nearest is the index of the least finite distance that is not settled, or -1.
func nearest(distances []float64, settled []bool) int {
	best, least := -1, math.Inf(1)
	for i, distance := range distances {
		if !settled[i] && distance < least {
			best, least = i, distance
		}
	}
	return best
}

func infinities(n int) []float64 { return slices.Repeat([]float64{math.Inf(1)}, n) }
