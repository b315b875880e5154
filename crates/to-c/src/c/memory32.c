// The heap and the stack when an address has 32 bits. That cannot hold the machine's own address,
// so it is an index into `memory`. After the statics, the heap grows up to `top`. The stack grows
// down from the last 256 bytes, which hold the heads of the heap's free lists.

// The stack has never been below `low`. A function that calls no other uses up to 256 bytes below
// the pointer without moving it.
static U32 stack = LIST_HEADS, low = LIST_HEADS;

static U32 enter(U32 a) {
    if ((int)(stack -= a) < (int)low && (int)(low = stack) < (int)top + 256) finish(134);
    return stack;
}

static void leave(U32 a) { stack += a; }

// The heap is a row of blocks and gaps, whose sizes are multiples of 8 and at least 16.
//
// A block starts with two words: the size of the gap before it or 0, and its own size.
// A gap starts with three: the next gap in its list, its size plus 1, and the link to itself.
// Freed blocks merge with their neighbours at once, so a gap never touches another gap or `top`.
//
// `start` and `end` bound the space being worked on, which is in no list. Memory from `used` up to
// the stack is still zero. Counting from the highest, bit N of `filled` is set if list N may have
// a gap.
static U32 start, end, used;
static U64 filled;

// There are two lists for each doubling of the size.
static U32 list_of(U32 a) {
    U32 b = 62 - leading_zeros64(a);
    return 2 * b + (a >> b);
}

// Takes the gap at `a` out of its list, and returns where it ends.
static U32 take_gap(U32 a) {
    U32 b = load32(a), c = load32(a + 8);
    store32(c, b);
    if (b) store32(b + 8, c);
    return a + load32(a + 4) - 1;
}

// Frees the space from `a` to `end`, which may be empty.
static void add_gap(U32 a) {
    U32 b = end - a, c;
    if (end == top) top = a;
    else if (store32(end, b), b) {
        store32(a + 4, b + 1);
        c = list_of(b);
        filled |= 1ULL << 63 - c;
        c = LIST_HEADS + 4 * c;
        store32(a, b = load32(c));
        store32(a + 8, c);
        store32(c, a);
        if (b) store32(b + 8, a);
    }
}

// Sets `start` and `end` to the block whose contents are at `a`, with the gaps on both sides.
static void merge_around(U32 a) {
    a -= 8;
    start = a - load32(a);
    end = a + load32(a + 4);
    if (start < a) take_gap(start);
    if (end < top && load32(end + 4) & 1) end = take_gap(end);
}

// Makes a block of size `a` at `start`, frees the rest, and returns the address of the contents.
static U32 cut_block(U32 a) {
    if (end == top) {
        if (a > low - 256 - start) finish(134);
        end = top = start + a;
        if (top > used) used = top;
    }
    if (end - start - a < 16) a = end - start;
    store32(start, 0);
    store32(start + 4, a);
    add_gap(start + a);
    return start + 8;
}

static U32 block_size(U32 a) {
    if (a > MEMORY_SIZE) finish(134);
    return a < 8 ? 16 : a + 15 & -8;
}

// Tries the first few gaps of the size's own list, then the next list that has any, then `top`.
static U32 allocate(U32 a) {
    U32 b = list_of(a = block_size(a)), c = 8;
    start = load32(LIST_HEADS + 4 * b);
    while (start && load32(start + 4) < a) start = --c ? load32(start) : 0;
    while (!start && filled << ++b) {
        b += leading_zeros64(filled << b);
        start = load32(LIST_HEADS + 4 * b);
        if (!start) filled ^= 1ULL << 63 - b;
    }
    end = start ? take_gap(start) : (start = top);
    return cut_block(a);
}

static U32 allocate_zeroed(U32 a) {
    U32 b = used, c = allocate(a);
    if (c < b) fill_memory(c, 0, a < b - c ? a : b - c);
    return c;
}

static void release(U32 a) {
    merge_around(a);
    add_gap(start);
}

// The block first slides down into the gap before it. It moves away only if it still lacks room.
static U32 resize(U32 a, U32 b) {
    U32 c = load32(a - 4), d = block_size(b);
    if (d < c) c = d;
    merge_around(a);
    if (start + 8 < a) copy_memory(start + 8, a, c - 8);
    if (d <= (end == top ? low - 256 : end) - start) return cut_block(d);
    a = cut_block(c);
    copy_memory(b = allocate(b), a, c - 8);
    release(a);
    return b;
}
