// Package growth has only benchmarks. They check that all that follows the parser takes time in proportion to the
// plan, whatever its shape:
//
//	go test ./internal/growth -run - -bench Growth -benchtime 1x
//
// Each result is the CPU time for a large plan, and its ratio to that for a plan with a tenth of the parts. A ratio
// of 10 to 25 is linear, since the large plan no longer fits the processor's caches. One of 70 or more is quadratic.
package growth
