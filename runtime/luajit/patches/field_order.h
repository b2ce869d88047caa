/* Lua 5.1 sizes a constructor's table once and fills it in source order. LuaJIT grows it as it parses. */
#define MAX_ORDERED_FIELDS 64

typedef struct Fields {
  GCstr *names[MAX_ORDERED_FIELDS];
  uint32_t count;
} Fields;

static void note_field(Fields *fields, cTValue *key) {
  if (tvisstr(key) && fields->count < MAX_ORDERED_FIELDS) fields->names[fields->count++] = strV(key);
}

/* Takes the fields out and puts them back. No collection can run in between. */
static void order_fields(lua_State *L, GCtab *table, const Fields *fields) {
  TValue values[MAX_ORDERED_FIELDS];
  uint32_t i, count = fields->count;
  for (i = 0; i < count; i++) values[i] = *lj_tab_getstr(table, fields->names[i]);
  for (i = 0; i < count; i++) setnilV(lj_tab_setstr(L, table, fields->names[i]));
  lj_tab_resize(L, table, table->asize, hsize2hbits(count));
  for (i = 0; i < count; i++) *lj_tab_setstr(L, table, fields->names[i]) = values[i];
}

