// Command bench times whole processes, ours and the peers', against one
// scripted model and our MCP server. It prints the tables of docs/speed.md, and
// with -write puts them and the chart there. It runs on Linux, from the top of
// the checkout, after bench/peers/install.sh.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"assync/internal/shared/cli"
)

type options struct {
	rounds int
	only   string
	write  bool
}

func main() {
	log.SetFlags(0)
	var o options
	flag.IntVar(&o.rounds, "rounds", 15, "timed runs of each quick job; slow jobs get a fifth as many")
	flag.StringVar(&o.only, "only", "", "run one part: peers or commands")
	flag.BoolVar(&o.write, "write", false, "put the figures and the chart into docs/")
	flag.Parse()
	if o.rounds < 1 || !slices.Contains([]string{"", "peers", "commands"}, o.only) {
		log.Fatal("-rounds must be at least 1, and -only must be peers or commands")
	}
	if err := run(cli.UntilSignal(context.Background()), o); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options) error {
	l, err := openLab(ctx)
	if err != nil {
		return err
	}
	defer l.model.server.Close()
	usual, usualErr := l.newPlace("usual", usualFiles, 0)
	large, largeErr := l.newPlace("large", usualFiles, manyRecords)
	if err := errors.Join(usualErr, largeErr); err != nil {
		return err
	}
	if o.only != "commands" {
		conditions := describeMachine(o.rounds)
		c, err := l.compare(o.rounds, usual, large)
		if err != nil {
			return err
		}
		if err := o.publish("peers", c.tables()+conditions); err != nil {
			return err
		}
		if o.write {
			if err := os.WriteFile(chartPath, []byte(c.chart()), 0o644); err != nil {
				return err
			}
		}
	}
	if o.only == "peers" {
		return nil
	}
	conditions := describeMachine(o.rounds)
	tables, err := l.survey(o.rounds, usual, large)
	if err != nil {
		return err
	}
	return o.publish("commands", tables+conditions)
}

// openLab empties the lab's folder, and builds the binaries as a release does.
func openLab(ctx context.Context) (*lab, error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(pagePath); err != nil {
		return nil, fmt.Errorf("run this from the top of the checkout: %w", err)
	}
	dir := filepath.Join(root, ".cache", "bench")
	l := &lab{ctx: ctx, root: root, dir: dir, bin: filepath.Join(dir, "bin")}
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	build := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", l.bin+"/", "./cmd/...", "./internal/testkit/standin", "./bench/stopwatch")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("go build: %w", err)
	}
	l.model = startModel()
	return l, nil
}
