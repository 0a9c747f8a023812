- id: tool-filter
  name: tool-filter
  config:
    allow: [bash, read, write, edit, job_output, job_kill, exit_plan_mode, get_goal, update_goal]

- { id: skill-filesystem, disabled: true }
- { id: tool-skill, disabled: true }
- { id: command-skill, disabled: true }
- { id: compaction-basic, disabled: true }
- { id: command-compact, disabled: true }
