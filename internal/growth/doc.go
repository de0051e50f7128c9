// Package growth has only benchmarks. They check that all that follows the parser takes time in proportion to the
// plan, whatever its shape:
//
//	go test ./internal/growth -run - -bench Growth -benchtime 1x
//
// Each result is the CPU time for a large plan, and its ratio to that for a plan with a tenth of the parts. A ratio
// near 10 is linear, and one near 100 is quadratic.
package growth
