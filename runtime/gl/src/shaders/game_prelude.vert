#define varying out
#define main moai_main
