# Written without sight of the prefetch or the prompt. Whoever tunes those should not read on.
version: 1
generate: 1000
held_out: true
cases:
  - name: topic-1
    kind: topic
    question: Why didn't we go with Elasticsearch?
    facts: [{field: decision_e71c30a5.rationale, pattern: 'second service|keep in step'}]

  - name: topic-2
    kind: topic
    question: Where are we with SAML?
    facts: [{field: mission_e1a93d68.state}]

  - name: topic-3
    kind: topic
    question: Has the duplicate webhok delivery been fixed?
    facts: [{field: mission_ec17b04d.state, pattern: 'active|in progress|under ?way'}]
    wrong: &yes [{pattern: '^\W*yes'}]

  - name: topic-4
    kind: topic
    question: Why can't we fix the big uploads timing out?
    facts: [{field: mission_86b8e3a7.note, pattern: load balancer}]

  - name: topic-5
    kind: topic
    question: How long are deleted cards kept?
    facts: [{field: decision_e27691cf.outcome}]

  - name: topic-6
    kind: topic
    question: Did dark mode ship?
    facts: [{field: mission_e3c81b95.state, pattern: 'completed|done|shipped'}]
    wrong: [{pattern: '^\W*(no|not yet)\b'}]

  - name: name-1
    kind: name
    question: Remind me what e6d2 is?
    facts: [{field: mission_e6d2084c.title, pattern: recurring}]

  - name: name-2
    kind: name
    question: Can work on BACK-561 begin, or is it waiting for something?
    about: [mission_85e2740b]
    facts: [{names: mission_e1a93d68}]

  - name: name-3
    kind: name
    question: Why was gh#872 closed?
    facts: [{field: mission_8d3b6e72.note, pattern: withdr}]

  - name: name-4
    kind: name
    question: who has back-377
    facts: [{field: mission_8f62d913.assignee}]

  - name: work-1
    kind: work
    question: What's the most important thing that is ready to start?
    facts: [{names: mission ready=true priority=0}]
    also: [mission ready=true]

  - name: work-2
    kind: work
    question: Which security issues are still open?
    facts: [{names: mission open label=security}]

  - name: work-3
    kind: work
    question: How many open bugs do we have?
    facts: [{count: mission open label=bug}]

  - name: people-1
    kind: people
    question: What does claude-code have in progress?
    facts: [{names: mission active assignee=claude-code}]
    also: [mission open assignee=claude-code]

  - name: people-2
    kind: people
    question: What's assigned to me?
    facts: [{names: mission open assignee=me}]
    also: [handoff open]

  - name: people-3
    kind: people
    question: Is gemini stuck on anything?
    facts: [{names: mission blocked assignee=gemini}]
    wrong: [{pattern: '^\W*no\b'}]

  - name: time-1
    kind: time
    question: What got done this week?
    facts: [{names: 'mission completed since={{monday}}'}]

  - name: time-2
    kind: time
    question: How many missions were cancelled in {{month-5}}?
    facts: [{count: 'mission cancelled since={{month-5.first}} until={{month-5.last}}'}]

  - name: time-3
    kind: time
    question: What has moved in the last 7 days?
    facts: [{names: mission since=7d}]

  - name: history-1
    kind: history
    question: Which commit sorted out the late reminders?
    about: [mission_ef4c2916]
    facts: [{commit: 'gh#899'}]

  - name: history-2
    kind: history
    question: What was the last thing anyone said on gh#933?
    facts: [{field: mission_ec17b04d.comments, pattern: 'same row|lease'}]

  - name: history-3
    kind: history
    question: Does the decision to poll every 30 seconds still stand?
    facts: [{field: decision_ee58c1a9.state, pattern: superseded|replaced}]
    wrong: *yes

  - name: projects-1
    kind: projects
    question: Is anything blocked in any of my projects?
    facts: [{names: mission blocked project=all}]
    also: [decision pending project=all, handoff pending project=all]

  - name: projects-2
    kind: projects
    question: Which decisions are pending for the marketing site project?
    facts: [{names: decision pending project=project_site}]
