"""The app. Nothing else imports Textual."""
