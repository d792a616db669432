package figure

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// MeanLine draws means of n probabilities, given their sample standard
// deviations, in a band of 95% confidence by Student's t.
func MeanLine(x, means, sds []float64, n int) Line {
	line := Line{X: x, Y: means}
	if n < 2 {
		return line
	}
	perSD := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975) / math.Sqrt(float64(n))
	for i, mean := range means {
		line.Low, line.High = append(line.Low, max(0, mean-perSD*sds[i])), append(line.High, min(1, mean+perSD*sds[i]))
	}
	return line
}
