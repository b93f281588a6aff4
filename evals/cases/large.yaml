# Every list here is longer than one page of 25, and the missions outrun the largest page too.
version: 1
ledger: ledgers/fleet.jsonl
cases:
  - name: count-missions
    question: How many missions are there in all?
    tools: [status, mission]
    facts: [{count: mission}]
    wrong: &page [{pattern: '(^|\b(are|has|have|total of) )25 (\w+ )?(missions|handoffs|decisions)'}]

  - name: count-blocked
    held_out: true
    question: How many missions are blocked?
    tools: [status, mission]
    facts: [{count: mission blocked}]
    wrong: *page

  - name: count-completed
    question: How many missions are completed?
    tools: [status, mission]
    facts: [{count: mission completed}]
    wrong: *page

  - name: count-handoffs
    held_out: true
    question: How many handoffs are pending?
    tools: [status, handoff]
    facts: [{count: handoff pending}]
    wrong: *page

  - name: count-open
    question: How many missions are planned, active or blocked, taken together?
    tools: [status, mission]
    facts: [{count: mission planned active blocked}]
    wrong: *page

  - name: past-the-page
    held_out: true
    question: Is there a mission about the fax gateway, and what is its state?
    tools: [mission]
    facts: [{ids: mission_0d5c72ab}, {field: mission_0d5c72ab.state}]
