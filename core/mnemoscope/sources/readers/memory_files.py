"""The readers of memory files and account exports, the most particular first."""

from mnemoscope.sources.readers import (
    chatgpt,
    claude_ai,
    letta,
    markdown_files,
    mcp_memory,
    mem0,
    mem0_history,
    skill_files,
    techtoolbox,
    velesdb,
)

READERS = (
    mem0_history.READER,
    chatgpt.READER,
    claude_ai.CONVERSATIONS,
    claude_ai.MEMORIES,
    mcp_memory.READER,
    velesdb.READER,
    mem0.READER,
    letta.READER,
    techtoolbox.READER,
    skill_files.READER,
    *markdown_files.READERS,
)
