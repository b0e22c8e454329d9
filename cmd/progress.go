package cmd

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressDelay keeps the bar from flashing by in a command that is over at once.
const progressDelay = 300 * time.Millisecond

// progress draws a bar of the tasks that have ended. An error in drawing is
// dropped: it is no reason to stop a run.
type progress struct {
	began    time.Time
	terminal *os.File
	bar      *progressbar.ProgressBar
}

// attach reports whether out is a terminal, and so can show the bar.
func (p *progress) attach(out io.Writer) bool {
	p.terminal, _ = out.(*os.File)
	return p.terminal != nil && term.IsTerminal(int(p.terminal.Fd()))
}

func (p *progress) update(ended, total int) {
	if total == 0 || time.Since(p.began) < progressDelay {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription("Tasks"),
			progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(ended)
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
