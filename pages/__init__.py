"""The pages of the app. They are thin: `gec_core` does the work."""
