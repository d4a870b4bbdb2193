"""Files in and out: text, Word, PDF, spreadsheets and archives."""
