<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.mnemoscope.Mnemoscope</id>
  <name>Mnemoscope</name>
  <summary>Inspect and curate the memory of AI agents</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>The Mnemoscope authors</developer_name>
  <description>
    <p>
      Mnemoscope shows what your AI agents remember, how far each memory can be trusted and why, and lets you
      correct it. The store is one file on your computer, and no account is needed.
    </p>
    <ul>
      <li>Import memory files and conversations from Claude Code, Codex, Cursor, Gemini CLI and others</li>
      <li>Settle contradictions and duplicates, and review proposed skills before any agent sees them</li>
      <li>See what an agent is told for a query, and why a memory was left out</li>
      <li>Serve the curated memory to agents over the Model Context Protocol</li>
      <li>Sync between computers through a shared folder</li>
    </ul>
  </description>
  <launchable type="desktop-id">mnemoscope.desktop</launchable>
  <provides>
    <binary>mnemoscope</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
