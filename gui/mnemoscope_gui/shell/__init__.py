"""The frame around the pages: sidebar, menus, command palette and messages."""
