"""The Python side of docs/step-protocol.md: it loads a user's file, and runs its code when asynet asks."""
