PZ_TEXT(devices, "devices", "auto|LIST", "where to work, such as cpu, opencl, cuda or cpu,cuda:0 (default: auto)")
PZ_INTEGER(threads, "threads", "N", 0, 1, PZ_MAX_THREADS, "CPU threads (default: as many as the process may use)")
PZ_CHOICE(isa, "isa", "auto|avx512vnni|avx512|avx2|baseline", "the CPU's instruction set (default: the widest that it has)")
PZ_NUMBER(device_timeout, "device-timeout", "SECONDS", 60, 0.1, 1e6,
          "take out a device that is silent for this long (default: 60)")
