package cli

import (
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// progressDelay keeps the bar away from work that feels instant.
const progressDelay = 300 * time.Millisecond

// A progressBar shows work done and time left, when stderr is a terminal.
type progressBar struct {
	label    string
	terminal *os.File
	start    time.Time

	mu        sync.Mutex
	container *mpb.Progress
	bar       *mpb.Bar
}

func newProgressBar(cmd *cobra.Command, label string) *progressBar {
	p := &progressBar{label: label, start: time.Now()}
	if file, ok := cmd.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal = file
	}
	return p
}

// update may be called from any goroutine.
func (p *progressBar) update(done, total int) {
	if p.terminal == nil || time.Since(p.start) < progressDelay {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil {
		p.container = mpb.New(mpb.WithOutput(p.terminal), mpb.WithWidth(40))
		p.bar = p.container.AddBar(0,
			mpb.PrependDecorators(decor.Name(p.label+" "), decor.Percentage()),
			mpb.AppendDecorators(decor.NewAverageETA(decor.ET_STYLE_GO, p.start, nil), decor.Name(" left")))
	}
	p.bar.SetTotal(int64(total), false)
	p.bar.SetCurrent(int64(done))
}

// close erases the bar.
func (p *progressBar) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		p.bar.Abort(true)
		p.container.Wait()
		p.bar = nil
	}
}
