#include "study/board.h"

#include <string.h>

#include "pnn/metric.h"
#include "search/search.h"

static pz_board *board_of(int classes, int *class_size, pz_metric metric, guint top) {
    pz_board *board = g_new(pz_board, 1);
    *board = (pz_board){
        .classes = classes,
        .metric = metric,
        .wanted = top,
        .top = g_ptr_array_new_with_free_func(g_free),
        .by_size = g_ptr_array_new_with_free_func(g_free),
        .by_sigma = g_ptr_array_new_with_free_func(g_free),
    };
    board->class_size = class_size;
    return board;
}

pz_board *pz_board_new(const pz_table *table, pz_metric metric, int top) {
    return board_of(table->classes, pz_class_sizes(table), metric, top);
}

pz_board *pz_board_like(const pz_board *board) {
    return board_of(board->classes, g_memdup2(board->class_size, board->classes * sizeof(int)), board->metric,
                    board->wanted);
}

void pz_board_free(pz_board *board) {
    if (!board)
        return;
    g_ptr_array_unref(board->top);
    g_ptr_array_unref(board->by_size);
    g_ptr_array_unref(board->by_sigma);
    g_free(board->class_size);
    g_free(board);
}

double pz_board_cost(const pz_board *board, const int *wrong) {
    double cost = 0;
    for (int c = 0; c < board->classes; c++)
        cost +=
            board->metric == PZ_METRIC_BALANCED ? (double)wrong[c] / MAX(board->class_size[c], 1) : wrong[c];
    return cost;
}

int pz_board_compare(const pz_board *board, const int *left, const int *right) {
    return board->metric == PZ_METRIC_BALANCED
               ? pz_compare_rates(board->classes, board->class_size, left, right)
               : (int)(pz_board_cost(board, left) - pz_board_cost(board, right));
}

static int compare_subsets(const pz_found *a, const pz_found *b) {
    int order = a->size - b->size;
    for (int q = 0; !order && q < a->size; q++)
        order = a->feature[q] - b->feature[q];
    return order;
}

static int compare_found(const pz_board *board, const pz_found *a, const pz_found *b) {
    int order = pz_board_compare(board, pz_found_wrong(a), pz_found_wrong(b));
    return order ? order : a->sigma != b->sigma ? b->sigma - a->sigma : compare_subsets(a, b);
}

static int by_rank(const void *left, const void *right, void *board) {
    return compare_found(board, *(pz_found *const *)left, *(pz_found *const *)right);
}

static int by_subset(const void *left, const void *right, void *board) {
    int order = compare_subsets(*(pz_found *const *)left, *(pz_found *const *)right);
    return order ? order : by_rank(left, right, board);
}

void pz_board_settle(pz_board *board) {
    GPtrArray *top = board->top;
    g_ptr_array_sort_with_data(top, by_subset, board);
    for (guint at = top->len; at > 1; at--)
        if (compare_subsets(top->pdata[at - 1], top->pdata[at - 2]) == 0)
            g_ptr_array_remove_index_fast(top, at - 1);
    g_ptr_array_sort_with_data(top, by_rank, board);
    g_ptr_array_set_size(top, (int)MIN(top->len, board->wanted));
    board->last = top->len == board->wanted ? top->pdata[top->len - 1] : NULL;
}

static size_t bytes_of(const pz_board *board, int size) {
    return sizeof(pz_found) + (size + board->classes) * sizeof(int);
}

static void keep_better(const pz_board *board, GPtrArray *bests, guint at, const pz_found *found) {
    g_ptr_array_set_size(bests, (int)MAX(bests->len, at + 1));
    if (bests->pdata[at] && compare_found(board, found, bests->pdata[at]) >= 0)
        return;
    g_free(bests->pdata[at]);
    bests->pdata[at] = g_memdup2(found, bytes_of(board, found->size));
}

static void add_found(pz_board *board, const pz_found *found) {
    keep_better(board, board->by_size, found->size, found);
    keep_better(board, board->by_sigma, found->sigma, found);
    if (!board->last || compare_found(board, found, board->last) < 0)
        g_ptr_array_add(board->top, g_memdup2(found, bytes_of(board, found->size)));
    if (board->top->len >= (board->last ? board->wanted + board->wanted / 4 + 1 : 2 * board->wanted - 1))
        pz_board_settle(board);
}

void pz_board_add(pz_board *board, const pz_problem *problem, const int *features, int size, const int *wrong,
                  int sigma) {
    g_autofree pz_found *found = g_malloc(bytes_of(board, size + problem->kept));
    found->sigma = sigma;
    found->size = pz_search_columns(problem, features, size, found->feature);
    memcpy(found->feature + found->size, wrong, board->classes * sizeof *wrong);
    add_found(board, found);
}

const pz_found *pz_board_best_of_size(const pz_board *board, int size) {
    return (guint)size < board->by_size->len ? board->by_size->pdata[size] : NULL;
}

static void append_all(GByteArray *bytes, const pz_board *board, const GPtrArray *list) {
    for (guint at = 0; at < list->len; at++) {
        const pz_found *found = list->pdata[at];
        if (found)
            g_byte_array_append(bytes, (const guint8 *)found, (guint)bytes_of(board, found->size));
    }
}

GBytes *pz_board_pack(pz_board *board) {
    pz_board_settle(board);
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)&board->subsets, sizeof board->subsets);
    append_all(bytes, board, board->top);
    append_all(bytes, board, board->by_size);
    return g_byte_array_free_to_bytes(bytes);
}

void pz_board_merge(pz_board *board, GBytes *packed) {
    size_t size = 0;
    /* The copy is aligned, wherever the bytes lie. */
    const void *data = g_bytes_get_data(packed, &size);
    g_autofree char *bytes = g_memdup2(data, size);
    board->subsets += *(const uint64_t *)bytes;
    for (size_t at = sizeof(uint64_t); at < size;) {
        const pz_found *found = (const pz_found *)(bytes + at);
        add_found(board, found);
        at += bytes_of(board, found->size);
    }
}
