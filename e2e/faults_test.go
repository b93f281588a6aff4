package e2e_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"assync/internal/testkit"
	fake "assync/internal/testkit/fakemodel"
)

// damage is one fault in a stream of bytes.
type damage struct {
	kind    string
	offset  int
	garbage byte
}

// spoil sends the HTTP reply that next would, damaged. It reports whether the
// damage changed the answer's own text, which no client could tell.
func (d damage) spoil(next fake.Reply, inAnswer *bool) fake.Reply {
	return func(w http.ResponseWriter, r fake.Request) {
		recorded := httptest.NewRecorder()
		next(recorded, r)
		response := recorded.Result()
		defer response.Body.Close()
		response.ContentLength, response.Close = int64(recorded.Body.Len()), true
		var whole bytes.Buffer
		conn, _, err := http.NewResponseController(w).Hijack()
		if err != nil || response.Write(&whole) != nil {
			return
		}
		defer conn.Close()
		at := d.offset % whole.Len()
		*inAnswer = d.kind == "garble" && isInAnswer(whole.Bytes(), at)
		fmt.Fprintf(conn, "%s", whole.Next(at))
		switch d.kind {
		case "cut":
			return
		case "delay":
			time.Sleep(50 * time.Millisecond)
		case "garble":
			whole.Bytes()[0] = d.garbage
		case "drop":
			whole.Next(1)
		}
		fmt.Fprintf(conn, "%s", whole.Bytes())
	}
}

const faultAnswer = "mission_7f3a91c2 is active."

// isInAnswer reports whether a byte of a reply belongs to the answer's text. That
// is its last whole copy, or in a stream of Chat Completions its pieces and the
// keys that lead to them.
func isInAnswer(reply []byte, at int) bool {
	if start := bytes.LastIndex(reply, []byte(faultAnswer)); start >= 0 {
		return start <= at && at < start+len(faultAnswer)
	}
	for _, piece := range regexp.MustCompile(`"(choices)":\[\{"index":0,"(delta)":\{"(content)":"([^"]*)"`).FindAllSubmatchIndex(reply, -1) {
		for span := range slices.Chunk(piece[2:], 2) {
			if span[0] <= at && at < span[1] {
				return true
			}
		}
	}
	return false
}

// TestRandomFaults damages the real server's output or the model's reply, and
// wants one whole answer or a named failure. FAULT_RUNS sets the number of seeds.
func TestRandomFaults(t *testing.T) {
	t.Parallel()
	const workers = 12 // most runs wait, for a retry or the timeout
	runs, statuses := testkit.Sized("FAULT_RUNS", 24, 300), map[int]int{}
	var mu sync.Mutex
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			for seed := worker; seed < runs; seed += workers {
				t.Run(strconv.Itoa(seed), func(t *testing.T) {
					status := runWithFault(t, rand.New(rand.NewPCG(uint64(seed), 0)))
					mu.Lock()
					defer mu.Unlock()
					statuses[status]++
				})
			}
		})
	}
	running.Wait()
	if t.Logf("runs by exit status: %v", statuses); statuses[0] == 0 || statuses[3] == 0 || statuses[4] == 0 && testkit.Full() {
		t.Error("the faults do not reach every outcome")
	}
}

func runWithFault(t *testing.T, random *rand.Rand) int {
	t.Helper()
	const garbage, serverOutput = "\x00\n\"{}[,\\\xffx", 24_000
	d := damage{[]string{"cut", "delay", "drop", "garble"}[random.IntN(4)], random.IntN(serverOutput), garbage[random.IntN(len(garbage))]}
	target, stream := random.IntN(4), random.IntN(2) == 0 // the first request, the second, or else the server
	var inAnswer bool
	var mu sync.Mutex
	wire := []fake.Wire{fake.Responses, fake.Chat}[random.IntN(2)]
	s := newScene(t, fake.Only(wire, func(r fake.Request) fake.Reply {
		reply := fake.Write(faultAnswer)
		if r.Output(showTool) == "" {
			reply = fake.Call(showTool, `{"id":"mission_7f3a91c2"}`)
		}
		if r.Number == target+1 && target < 2 {
			reply = d.spoil(reply, &inAnswer)
		}
		return func(w http.ResponseWriter, r fake.Request) {
			mu.Lock()
			defer mu.Unlock()
			r.Stream = stream
			reply(w, r)
		}
	}))
	server := demoServer
	if target >= 2 {
		server = fmt.Sprintf("saboteur %s %d %d %s", d.kind, d.offset, d.garbage, demoServer)
	}
	got := s.ask("--server", server, "--timeout", "3s", "What is going on?")
	mu.Lock()
	defer mu.Unlock()
	whole := got.Stdout == faultAnswer+"\n" || inAnswer && strings.Count(got.Stdout, "\n") == 1
	named := got.Stdout == "" && regexp.MustCompile(`(?m)^[A-Z_]+: .`).MatchString(got.Stderr) && slices.Contains([]int{3, 4, 5, 6, 124}, got.Status)
	if got.Status == 0 && !whole || got.Status != 0 && !named {
		t.Errorf("%+v at target %d, on %s, gave %+v", d, target, wire, got.Outcome)
	}
	return got.Status
}
