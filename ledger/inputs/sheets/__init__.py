"""Spreadsheets: reading CSV files and workbooks into rows whose bad cells are all reported at once."""
