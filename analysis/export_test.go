package analysis

import (
	"context"

	"github.com/paramlearn/paramlearn/system"
)

// AnalyzeUnlisted treats a small system as one whose grammars cannot be listed.
func AnalyzeUnlisted(ctx context.Context, sys *system.System, options Options) (*Report, error) {
	return analyze(ctx, sys, options, false)
}
