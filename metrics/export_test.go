package metrics

var EarthMoversDistance = earthMoversDistance
