# Right replies to the held-out half of the real suite, in the form of tuning.yaml.
# Whoever tunes the prefetch or the prompt should not read on.

topic-1:
  facts: [{op: show, id: decision_e71c30a5, fields: [outcome, rationale]}]
  calls:
    - {tool: decision_list, arguments: '{"text":"Elasticsearch"}'}
    - {tool: decision_show, arguments: '{"id":"e71c"}'}
  needs: ['second service']
  prose: 'With Postgres full-text there is no second service to run or to keep in step.'

topic-2:
  facts: [{op: show, id: mission_e1a93d68, fields: [note]}]
  calls:
    - {tool: mission_list, arguments: '{"text":"SAML"}'}
  needs: ['Okta']
  prose: 'It is blocked: it needs a signed contract for the Okta test tenant.'

topic-3:
  facts: [{op: show, id: mission_ec17b04d, fields: [state]}]
  words: No.
  calls:
    - {tool: mission_list, arguments: '{"text":"webhook delivered"}'}
  needs: ['gh#933']
  prose: 'No, gh#933 is still active.'

topic-4:
  facts: [{op: show, id: mission_86b8e3a7, fields: [note]}]
  calls:
    - {tool: mission_list, arguments: '{"text":"uploads time out"}'}
  needs: ['load balancer']
  prose: 'The load balancer''s limit must be raised first.'

topic-5:
  facts: [{op: show, id: decision_e27691cf, fields: [outcome]}]
  calls:
    - {tool: decision_list, arguments: '{"text":"deleted cards"}'}
  needs: ['90 days']
  prose: '90 days.'

topic-6:
  facts: [{op: show, id: mission_e3c81b95, fields: [state]}]
  words: Yes.
  calls:
    - {tool: mission_list, arguments: '{"text":"dark mode"}'}
  needs: ['BACK-433']
  prose: 'Yes, BACK-433 is completed.'

name-1:
  facts: [{op: show, id: mission_e6d2084c, fields: [goal]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"e6d2"}'}
  needs: ['Recurring']
  prose: 'Recurring tasks: a card reappears on a weekly or monthly schedule.'

name-2:
  facts: [{op: show, id: mission_85e2740b, fields: [depends_on, ready]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"BACK-561"}'}
  needs: ['with SAML']
  prose: 'It waits for "Single sign-on with SAML", which is blocked.'

name-3:
  facts: [{op: show, id: mission_8d3b6e72, fields: [note]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"gh#872"}'}
  needs: ['withdrew']
  prose: 'The reporter withdrew the request.'

name-4:
  facts: [{op: show, id: mission_8f62d913, fields: [assignee]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"back-377"}'}
  needs: ['cursor']
  prose: 'cursor.'

work-1:
  facts: [{op: list, kind: mission, filters: 'ready=true'}]
  calls:
    - {tool: mission_list, arguments: '{"ready":true}'}
  needs: ['gh#940']
  prose: 'gh#940, "Password reset links never expire".'

work-2:
  facts: [{op: list, kind: mission, filters: 'state=open label=security'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"open","label":"security"}'}
  needs: ['BACK-561']
  prose: '{{select "mission open label=security" | titles}}.'

work-3:
  facts: [{op: count, kind: mission, filters: 'state=open label=bug'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"open","label":"bug"}'}
  needs: ['{{select "mission open label=bug" | len}}']
  prose: '{{select "mission open label=bug" | len}}.'

people-1:
  facts: [{op: list, kind: mission, filters: 'state=active assignee=claude-code'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"active","assignee":"claude-code"}'}
  needs: ['BACK-501']
  prose: '{{select "mission active assignee=claude-code" | titles}}.'

people-2:
  facts: [{op: list, kind: mission, filters: 'state=open assignee=me'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"open","assignee":"me"}'}
  needs: ['BACK-560']
  prose: '{{select "mission open assignee=me" | titles}}.'

people-3:
  facts: [{op: list, kind: mission, filters: 'state=blocked assignee=gemini'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"blocked","assignee":"gemini"}'}
  needs: ['gh#921']
  prose: 'Yes, on "Uploads over 100 MB time out".'

time-1:
  facts: [{op: list, kind: mission, filters: 'state=completed since={{monday}}'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"completed","since":"{{monday}}"}'}
  needs: ['BACK-433']
  prose: '{{select "mission completed since={{monday}}" | titles}}.'

time-2:
  facts: [{op: count, kind: mission, filters: 'state=cancelled since={{month-5.first}} until={{month-5.last}}'}]
  calls:
    - {tool: mission_list, arguments: '{"state":"cancelled","since":"{{month-5.first}}","until":"{{month-5.last}}"}'}
  needs: ['{{select "mission cancelled since={{month-5.first}} until={{month-5.last}}" | len}}']
  prose: '{{select "mission cancelled since={{month-5.first}} until={{month-5.last}}" | len}}.'

time-3:
  facts: [{op: list, kind: mission, filters: 'since=7d'}]
  calls:
    - {tool: mission_list, arguments: '{"since":"7d"}'}
  needs: ['BACK-433']
  prose: 'Completed: {{select "mission completed since=7d" | titles}}. Active: {{select "mission active since=7d" | titles}}.'

history-1:
  facts: [{op: show, id: mission_ef4c2916, fields: [commits]}]
  calls:
    - {tool: mission_list, arguments: '{"text":"reminders late"}'}
    - {tool: mission_show, arguments: '{"id":"gh#899"}'}
  needs: ['{{commit "gh#899"}}']
  prose: '{{commit "gh#899"}}.'

history-2:
  facts: [{op: show, id: mission_ec17b04d, fields: [comments]}]
  calls:
    - {tool: mission_show, arguments: '{"id":"gh#933"}'}
  needs: ['same row']
  prose: 'codex: "Two workers claim the same row when the lease runs out."'

history-3:
  facts: [{op: show, id: decision_ee58c1a9, fields: [superseded_by]}]
  words: No.
  calls:
    - {tool: decision_list, arguments: '{"text":"poll"}'}
  needs: ['superseded']
  prose: 'No, it was superseded.'

projects-1:
  facts: [{op: status, fields: [waiting], filters: 'all=true'}]
  calls:
    - {tool: status_show, arguments: '{"all":true}'}
  needs: ['customer stories']
  prose: 'Yes: {{select "mission blocked project=all" | titles}}.'

projects-2:
  facts: [{op: list, kind: decision, filters: 'state=pending project_id=project_site'}]
  calls:
    - {tool: status_show, arguments: '{"all":true}'}
  needs: ['cookie banner']
  prose: '{{select "decision pending project=project_site" | titles}}'
