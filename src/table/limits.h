/* What the readers refuse. docs/tables.md states the same figures. */
#ifndef PZ_TABLE_LIMITS_H
#define PZ_TABLE_LIMITS_H

enum {
    PZ_MAX_ROWS = 10000000, /* of a table in memory; a stream of rows has no limit */
    PZ_MAX_COLUMNS = 1000000,
    PZ_MAX_CELLS = 250000000,
    PZ_MAX_CELL_BYTES = 128 << 10,
    PZ_MAX_ROW_BYTES = 64 << 20,
    /* gzip may unpack to this many bytes, and then to this many times the bytes that were read. */
    PZ_FREE_UNPACKED_BYTES = 64 << 20,
    PZ_MAX_PACKING_RATIO = 200,
    PZ_MAX_WORKBOOK_BYTES = 256 << 20,
    PZ_MAX_UNPACKED_WORKBOOK_BYTES = 1 << 30
};

#endif
