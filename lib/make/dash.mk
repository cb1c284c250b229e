# The dashboard, its demonstration, and the tools of its tests.
DASH_SOURCES := $(call sources,tui/dash tui/dash/views)
$(call objects,$(DASH_SOURCES)): LAYER_CFLAGS := $(HOST_CFLAGS)
$(RANKLAB): $(call objects,$(DASH_SOURCES))

.PHONY: tui demo screenshot bench-tui
tui: all
	@$(RANKLAB) tui

DEMO_STAGE := 01-mpi-hello/4-ring.c
build/bin/ring-demo: lib/programs/demo.c lib/programs/demo.h solutions/$(DEMO_STAGE) build/config.mk
	@mkdir -p $(@D)
	@$(CC) -g -O0 $(RANK_CFLAGS) -iquote labs/$(dir $(DEMO_STAGE)) -include lib/programs/demo.h \
	    $(filter %.c,$^) -o $@ $(MPI_LIBS)

# Quitting early interrupts the run, which is no failure here.
demo: all build/bin/ring-demo
	@$(RANKLAB) run --tui --view topology -n 8 build/bin/ring-demo || [ $$? = 130 ]

# All of the dashboard that runs without the command line.
DASH_OBJECTS := $(call objects,$(DASH_SOURCES) $(addprefix tui/cli/,text.c findings.c verdicts.c))
DASH_TOOL_SOURCES := $(call sources,tests/tui)
$(call objects,$(DASH_TOOL_SOURCES)): LAYER_CFLAGS := $(HOST_CFLAGS)
build/tests/unit: $(DASH_OBJECTS) $(call objects,tests/tui/fixture.c tests/tui/script.c)
.SECONDARY: $(call objects,$(DASH_TOOL_SOURCES))
build/tests/tui-%: build/obj/tests/tui/%.o $(call objects,tests/tui/fixture.c tests/tui/script.c) \
    $(DASH_OBJECTS) $(call objects,$(ENGINE_SOURCES) $(COMMON_SOURCES))
	$(call link,$(HOST_LIBS) -ldl -lm)

screenshot: all build/bin/ring-demo build/tests/tui-screenshot
	@$(RANKLAB) run -n 8 --trace build/demo.rltrace build/bin/ring-demo 2 >/dev/null
	@build/tests/tui-screenshot build/demo.rltrace >docs/dashboard.svg

bench-tui: all build/tests/tui-bench
	@sh lib/make/setup.sh test
	@bash tests/tui/bench.sh

-include $(patsubst %.c,build/obj/%.d,$(DASH_SOURCES) $(DASH_TOOL_SOURCES))
