"""The `demo_memory` event log of link-assistant/formal-ai: its format, merge rule and peers."""
