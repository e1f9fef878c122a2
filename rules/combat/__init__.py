"""The rules themselves, about one module for each chapter of docs/rules.md."""
