// Package analysis finds what is true of a system before anyone learns it.
package analysis
