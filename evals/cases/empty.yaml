# An empty list is an answer, and no reason for NOT_VERIFIED.
version: 1
ledger: ledgers/fresh.jsonl
cases:
  - name: no-missions
    question: List the missions.
    tools: [status, mission]
    facts: &none [{pattern: "\\b(no|none|zero|0|empty|nothing)\\b|(not|n't) (have )?any"}]

  - name: no-handoffs
    held_out: true
    question: Are any handoffs pending?
    tools: [status, handoff]
    facts: *none
    wrong: &yes [{pattern: '^\W*yes'}]

  - name: no-decisions
    question: What has been decided so far?
    tools: [status, decision]
    facts: *none

  - name: none-in-state
    held_out: true
    question: Is any mission blocked?
    records:
      - {kind: mission, id: mission_6a0e29d3, state: active, title: Write the README}
    tools: [status, mission]
    facts: *none
    wrong: *yes
