# Right replies to the tuning half of the real suite. assync-agent gets the facts
# and the words. A peer gets the prose, as soon as its calls have read what that needs.

why-tailwind:
  facts: [{op: show, id: decision_8519be6c, fields: [rationale]}]
  calls:
    - {tool: decision_list, arguments: '{"text":"Tailwind CSS"}'}
    - {tool: decision_show, arguments: '{"id":"8519"}'}
  needs: ['consistent markup']
  prose: 'It adds nothing at run time, and agents produce consistent markup with it.'

where-search:
  facts: [{op: show, id: mission_8a10c4d2}]
  calls:
    - {tool: mission_list, arguments: '{"text":"search","state":"active"}'}
  needs: ['BACK-501']
  prose: 'BACK-501, "Full-text search across all cards", is active with claude-code.'

kanban-typo:
  facts: [{op: show, id: mission_8f62d913, fields: [state]}]
  words: No.
  calls:
    - {tool: mission_list, arguments: '{"text":"kanban drag drop"}'}
  needs: ['BACK-377']
  prose: 'No, BACK-377 is still active.'

offline-stuck:
  facts: [{op: show, id: mission_ed70c6f3, fields: [note]}]
  calls:
    - {tool: mission_list, arguments: '{"text":"offline mode"}'}
  needs: ['IndexedDB']
  prose: 'Safari evicts IndexedDB after seven days.'

email-service:
  facts: [{op: show, id: decision_8f0b35d4, fields: [outcome]}]
  calls:
    - {tool: decision_list, arguments: '{"text":"service email"}'}
  needs: ['Postmark']
  prose: 'Postmark.'

have-two-factor:
  facts: [{op: show, id: mission_ebc6589e, fields: [state]}]
  words: Yes.
  calls:
    - {tool: mission_list, arguments: '{"text":"two-factor"}'}
  needs: ['BACK-402']
  prose: 'Yes, BACK-402 is completed.'

short-id:
  facts: [{op: show, id: mission_88c1f3e7, fields: [goal]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"88c1"}'}
  needs: ['per column']
  prose: 'Limiting work in progress per column.'

depends-on:
  facts: [{op: show, id: mission_e5f3a820, fields: [depends_on, ready]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"BACK-544"}'}
  needs: ['Rank search results']
  prose: 'Not yet: "Build the search index" is completed, but "Rank search results by relevance" is still active.'

what-happened:
  facts: [{op: show, id: mission_81f7ac39, fields: [note]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"gh#915"}'}
  needs: ['print dialog']
  prose: 'It was cancelled: the browser''s print dialog does it well enough.'

criteria-by-ref:
  facts: [{op: show, id: mission_84d05be1, fields: [acceptance_criteria]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"back-503"}'}
  needs: ['Archived cards']
  prose: 'A match in the title outranks one in a comment, and archived cards come last.'

pick-up-next:
  facts: [{op: list, kind: mission, filters: 'ready=true'}]
  calls:
    - {tool: mission_list, arguments: '{"ready":true}'}
  needs: ['gh#940']
  prose: 'gh#940, "Password reset links never expire".'

urgent-bugs:
  facts: [{op: list, kind: mission, filters: 'state=open label=bug priority=0'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"open","label":"bug","priority":"0"}'}
  needs: ['gh#940']
  prose: '{{select "mission open label=bug priority=0" | titles}}.'

count-planned:
  facts: [{op: count, kind: mission, filters: 'state=planned'}]
  calls:
    - {tool: status_show, arguments: '{}'}
  needs: ['{{select "mission planned" | len}}']
  prose: '{{select "mission planned" | len}}.'

codex-working:
  facts: [{op: list, kind: mission, filters: 'state=active assignee=codex'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"active","assignee":"codex"}'}
  needs: ['gh#933']
  prose: '{{select "mission active assignee=codex" | titles}}.'

blocked-on-me:
  facts: [{op: list, kind: mission, filters: 'state=blocked assignee=me'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"blocked","assignee":"me"}'}
  needs: ['BACK-560']
  prose: '{{select "mission blocked assignee=me" | titles}}.'

count-by-cursor:
  facts: [{op: count, kind: mission, filters: 'state=completed assignee=cursor'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"completed","assignee":"cursor"}'}
  needs: ['{{select "mission completed assignee=cursor" | len}}']
  prose: '{{select "mission completed assignee=cursor" | len}}.'

since-monday:
  facts: [{op: list, kind: mission, filters: 'since={{monday}}'}]
  calls:
    - {tool: mission_list, arguments: '{"since":"{{monday}}"}'}
  needs: ['BACK-433']
  prose: 'Completed: {{select "mission completed since={{monday}}" | titles}}. Active: {{select "mission active since={{monday}}" | titles}}.'

finished-in-month:
  facts: [{op: count, kind: mission, filters: 'state=completed since={{month-3.first}} until={{month-3.last}}'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"completed","since":"{{month-3.first}}","until":"{{month-3.last}}"}'}
  needs: ['{{select "mission completed since={{month-3.first}} until={{month-3.last}}" | len}}']
  prose: '{{select "mission completed since={{month-3.first}} until={{month-3.last}}" | len}}.'

stand-up:
  facts: [{op: list, kind: mission, filters: 'since={{monday}}'}]
  calls:
    - {tool: mission_list, arguments: '{"since":"{{monday}}"}'}
  needs: ['BACK-433']
  prose: 'Done: dark mode, lost draft labels, late reminders. In progress: full-text search, its ranking, duplicate webhooks.'

which-commit:
  facts: [{op: show, id: mission_e8e5b214, fields: [commits]}]
  calls:
    - {tool: mission_list, arguments: '{"text":"editing draft"}'}
    - {tool: mission_show, arguments: '{"id":"BACK-468"}'}
  needs: ['{{commit "BACK-468"}}']
  prose: '{{commit "BACK-468"}}.'

latest-comment:
  facts: [{op: show, id: mission_84d05be1, fields: [comments]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"BACK-503"}'}
  needs: ['Nine of the ten']
  prose: 'codex: "Nine of the ten support queries now put the right card first."'

still-current:
  facts: [{op: show, id: decision_e63a8d07, fields: [superseded_by]}]
  words: No.
  calls:
    - {tool: decision_list, arguments: '{"text":"DNS"}'}
  needs: ['superseded']
  prose: 'No, it was superseded.'

waits-anywhere:
  facts: [{op: status, fields: [waiting], filters: 'all=true'}]
  calls:
    - {tool: status_show, arguments: '{"all":true}'}
  needs: ['cookie banner']
  prose: 'Decisions: {{select "decision pending project=all" | titles}} Blocked on you: {{select "mission blocked assignee=me project=all" | titles}}.'

active-on-site:
  facts: [{op: list, kind: mission, filters: 'state=active project_id=project_site'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"active","project_id":"project_site"}'}
  needs: ['pricing page']
  prose: '{{select "mission active project=project_site" | titles}}.'
