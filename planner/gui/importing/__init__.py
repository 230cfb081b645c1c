"""The one import flow: a file, a preview, and one undo step."""
