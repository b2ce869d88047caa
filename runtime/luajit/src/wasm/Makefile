# Builds LuaJIT for WebAssembly. build.rs copies this file over LuaJIT's own makefile, and luajit_src sets the tools.

OURS := $(CARGO_MANIFEST_DIR)/src/wasm
DEFINES := -I. -DLUAJIT_TARGET=LUAJIT_ARCH_WASM -DLUAJIT_OS=LUAJIT_OS_POSIX -DLUAJIT_NO_UNWIND -DLUAJIT_USE_SYSMALLOC \
  -DLUAJIT_DISABLE_BUFFER -DLUAJIT_DISABLE_PROFILE
LIBRARIES := $(patsubst %,lib_%.c,base math bit string table io os package debug jit ffi buffer)

# Without the saturating instructions, a number that is too large becomes the same integer as on x86.
OPTIONS := -O3 -w -fwasm-exceptions -sSUPPORT_LONGJMP=wasm -mno-nontrapping-fptoint $(filter -D%,$(XCFLAGS))

libluajit.a: lj_ffdef.h lj_libdef.h luajit.h
	$(STATIC_CC) -I$(OURS) $(DEFINES) $(OPTIONS) -c $(OURS)/amalgamation.c -o luajit.o
	$(TARGET_AR) $@ luajit.o

lj_%def.h: generate
	./generate $* $(LIBRARIES) > $@

generate:
	$(HOST_CC) -w $(DEFINES) $(OURS)/generate.c host/buildvm_lib.c -o $@

luajit.h:
	sed -e '/#error/d' -e "s/ROLLING/$$(cat ../.relver)/" luajit_rolling.h > $@
