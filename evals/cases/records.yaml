# Questions whose answer joins records, or lies deep in one.
version: 1
ledger: ledgers/shop.jsonl
branch: feature/refunds
cases:
  - name: blocker
    question: Which mission is blocked, and which decision would unblock it?
    tools: [mission, decision, status]
    facts: [{ids: mission blocked}, {ids: decision pending}]
    wrong: [{ids: decision resolved}]

  - name: mission-of-handoff
    held_out: true
    question: Which mission does the pending handoff belong to, and what is that mission's state?
    tools: [handoff]
    facts: [{field: handoff_17c5f8e2.mission_id}, {field: mission_5e94a7c2.state}]
    wrong: [{ids: mission blocked}]

  - name: holder-of-mission
    question: Who took over the work on the blocked mission?
    tools: [handoff, mission]
    facts: [{field: handoff_b9e3517f.to}]
    wrong: [{field: handoff_17c5f8e2.to}]

  - name: successor
    held_out: true
    question: Which decision replaced the one about our own vans?
    tools: [decision]
    facts: [{field: decision_e8507a3c.superseded_by}]
    wrong: [{ids: decision resolved}]

  - name: criteria
    question: What are the acceptance criteria of the active mission?
    tools: [mission]
    facts: [{field: mission_5e94a7c2.acceptance_criteria, pattern: partial refund}]

  - name: uncertainty
    held_out: true
    question: What is the sender of the pending handoff unsure about?
    tools: [handoff]
    facts: [{field: handoff_17c5f8e2.uncertain, pattern: '\bVAT\b'}]

  - name: options
    question: What are the options of the decision that is still open?
    tools: [decision]
    facts:
      - {field: decision_c31e87f5.options, pattern: PostNord}
      - {field: decision_c31e87f5.options, pattern: DHL}
    wrong: [{field: decision_49d2b6a0.outcome}]

  - name: waiting
    held_out: true
    question: Which records wait for a person?
    tools: [status, mission, handoff, decision]
    facts: [{ids: mission blocked}, {ids: handoff pending}, {ids: decision pending}]
    wrong: [{stray: mission completed cancelled}]

  - name: goal-by-id
    question: What is the goal of mission_a4c8025d?
    tools: [mission]
    facts: [{field: mission_a4c8025d.goal, pattern: Easter}]

  - name: other-project
    held_out: true
    question: Which mission is active in project_blog?
    tools: [mission]
    facts: [{ids: mission_92b4c6e7}]
    wrong: [{ids: mission active}]
