PZ_SWITCH(dry_run, "dry-run", "show the plan and an estimated time, and write nothing")
PZ_SWITCH(watch, "watch", "keep running, and redesign whenever a table changes")
