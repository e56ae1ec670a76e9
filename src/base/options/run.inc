PZ_PATH(checkpoint, "checkpoint", "FILE", "save progress here, from the start (default: a state folder, after a minute)")
PZ_NUMBER(checkpoint_every, "checkpoint-every", "SECONDS", 0, 0.01, 1e9, "how often to save progress (default: 60)")
PZ_NUMBER(time_limit, "time-limit", "SECONDS", 0, 0.01, 1e9, "stop after this long, as Ctrl-C would")
