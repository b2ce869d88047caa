/* LuaJIT generates this file from its assembly code. Our interpreter does not read the offsets into that code. */
LJ_DATADEF const uint16_t lj_bc_ofs[256];

/* Fast functions count as instructions, after the real ones. */
LJ_DATADEF const uint16_t lj_bc_mode[256] = { BCDEF(BCMODE) [BC__MAX ... 255] = BCMODE_FF };
