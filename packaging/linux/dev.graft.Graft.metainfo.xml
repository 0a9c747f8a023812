<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>dev.graft.Graft</id>
  <name>Graft</name>
  <summary>An agent that reads, edits and runs your code</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Graft is a native AI agent for developers. It works in a folder of yours with a hosted or a local
      model, runs commands in a sandbox, shows each change as a diff, and can rewind any turn.
    </p>
    <p>Everything in it is a plugin, and it runs the plugins of DeepSeek Harness in sandboxes of their own.</p>
  </description>
  <launchable type="desktop-id">graft.desktop</launchable>
  <provides>
    <binary>graft</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
