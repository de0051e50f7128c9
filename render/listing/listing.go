// Package listing shows a plan's work on the user's own SQL, as a profiler shows time on source code.
package listing
