PZ_TEXT(label, "label", "COL", "the column that holds each case's class")
PZ_TEXT(group, "group", "COL|none", "the column, such as a patient number, whose cases are held out together")
PZ_TEXT(id, "id", "COL", "the column that identifies a case")
PZ_TEXT(ignore, "ignore", "COLS", "columns to leave out (names or globs)")
