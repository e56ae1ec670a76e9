PZ_SWITCH(exact, "exact", "work out every case in double precision: slower, and the same digits everywhere")
