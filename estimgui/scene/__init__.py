"""What a view shows, as plain data: charts, marks, tables, headlines and findings. No Qt."""
