package verdict

import "math"

// series is a figure of successive updates.
type series []float64

func (s series) last(count int) series { return last(s, count) }

func (s series) mean() float64 {
	sum := 0.0
	for _, value := range s {
		sum += value
	}
	return sum / float64(max(len(s), 1))
}

// noise is the standard deviation of one update. It is taken from the
// differences between neighbours, so a trend or a slow swing adds little to it.
func (s series) noise() float64 {
	sum := 0.0
	for i := 1; i < len(s); i++ {
		sum += (s[i] - s[i-1]) * (s[i] - s[i-1])
	}
	return math.Sqrt(sum / float64(2*max(len(s)-1, 1)))
}

// trend fits a line, and returns its rise for each update with the standard error of that.
func (s series) trend() (slope, standardError float64) {
	if len(s) < 3 {
		return 0, math.Inf(1)
	}
	n, mean := float64(len(s)), s.mean()
	spread := n * (n*n - 1) / 12
	var product, square float64
	for i, value := range s {
		product += (float64(i) - (n-1)/2) * (value - mean)
		square += (value - mean) * (value - mean)
	}
	slope = product / spread
	// The floor keeps rounding in a constant series from passing for a trend.
	return slope, max(math.Sqrt(max(square-slope*product, 0)/(n-2)/spread), 1e-12)
}

// smoothed holds the mean of every run of so many values.
func (s series) smoothed(count int) series {
	var means series
	for end := count; end <= len(s); end++ {
		means = append(means, s[end-count:end].mean())
	}
	return means
}
