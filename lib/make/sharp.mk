# lib/sharp: the hosts' side joins libranklab-ucp, and a switch is a program of its own.
SHARP_SOURCES := $(call sources,lib/sharp lib/sharp/switch)
SHARP_LIBRARIES := $(dir $(CORE_LIBRARY))
SWITCH := $(SHARP_LIBRARIES:lib/=libexec/)ranklab-switch
SWITCH_LIBS = -L$(SHARP_LIBRARIES) -lranklab -lranklab-core '-Wl,-rpath,$$ORIGIN/../lib' $(LIBS_ucp)
SOURCES += $(SHARP_SOURCES)
PRODUCTS += $(SWITCH)

$(call objects,$(SHARP_SOURCES)): LAYER_CFLAGS := $(RANK_CFLAGS) -fno-optimize-sibling-calls
$(SHARP_LIBRARIES)libranklab-ucp.so: $(call objects,$(call sources,lib/sharp))
$(SWITCH): $(call objects,$(call sources,lib/sharp/switch) lib/sharp/port.c lib/sharp/roster.c) \
    $(SHARP_LIBRARIES)libranklab.so
	$(call link,$(SWITCH_LIBS))
