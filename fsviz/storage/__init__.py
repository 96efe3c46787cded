"""What is kept on disk: study files, settings files and the data folder."""
