// Package analysis finds what is true of a system before anyone learns it.
//
// [Explain] weighs one datum. [Analyze] surveys a whole system: how ambiguous
// its data are, how its languages nest, which have triggers, how smooth the
// space of grammars is, and where the Triggering Learning Algorithm is trapped.
// [Cover] and [BestCoverage] hold grammars against a corpus.
//
// Every result is exact. What needs a list of all legal grammars is left out
// where they are too many, and [Report.Omitted] says so.
package analysis
