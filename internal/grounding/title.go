package grounding

// titles finds the titles of records among tokens. It is a trie of words.
type titles struct {
	next map[titleStep]int
	ends map[int]bool
}

type titleStep struct {
	from int
	word string
}

const maxTitleWords = 40

func (t *titles) add(text string) {
	if t.next == nil {
		t.next, t.ends = map[titleStep]int{}, map[int]bool{}
	}
	node, words := 0, 0
	for _, word := range tokenize(text) {
		if word.lower == "" {
			continue
		}
		step := titleStep{node, word.lower}
		if t.next[step] == 0 {
			t.next[step] = len(t.next) + 1
		}
		node = t.next[step]
		if words++; words == maxTitleWords {
			break
		}
	}
	t.ends[node] = true
}

// match returns how many tokens at the start of ts spell a title.
func (t *titles) match(ts tokens) int {
	node, length := 0, 0
	for i := range ts[:min(len(ts), 2*maxTitleWords)] {
		if ts[i].lower == "" && i > 0 {
			continue
		}
		if node = t.next[titleStep{node, ts[i].lower}]; node == 0 {
			break
		}
		if t.ends[node] {
			length = i + 1
		}
	}
	if length > 0 && ts.at(length).is(query) {
		length++ // a decision's title is a question; the sentence around it is not
	}
	if length > 0 && ts[:length].has(opening) && !ts[:length].has(closing) && ts.at(length).is(closing) {
		length++
	}
	return length
}

// mask turns each title, quotation and command into one token.
func (t *titles) mask(ts tokens) tokens {
	out := ts[:0]
	for i := 0; i < len(ts); {
		if ts[i].text == ";" && out.at(len(out)-1).is(title|closing) && (ts.at(i+1).is(id) || t.match(ts[i+1:]) > 0) {
			ts[i].class = comma // it parts the items of a list
		}
		length := max(t.match(ts[i:]), quotedLength(ts[i:]), commandLength(ts[i:], i == 0))
		if length == 0 {
			out = append(out, ts[i])
			i++
			continue
		}
		ended := ts[i+length-1].quoted && ts[i+length-1].text == "."
		out = append(out, token{sense: sense{class: title}})
		if i += length; ended && length > 1 {
			out = append(out, token{sense: sense{class: stop}})
		}
	}
	return out
}

// quotedLength spares a single quoted word, as in: the state is "active".
func quotedLength(ts tokens) int {
	n := 0
	for n < len(ts) && ts[n].quoted {
		n++
	}
	if n == 1 || n == 2 && ts[1].is(comma|stop) {
		return 0
	}
	return n
}

func commandLength(ts tokens, startsLine bool) int {
	if !ts[0].is(command) || ts[0].text != ts[0].lower && ts[0].text != "$" || !ts[0].code && !startsLine || ts.at(1).is(boundary|branch) && !ts[0].code {
		return 0
	}
	n := 0
	for n < len(ts) && ts[n].code == ts[0].code {
		n++
	}
	return n
}
