# The rewriter that makes code count its work, and a counted copy of each library that students link.
COUNT_MAIN := lib/launch/count/tool/main.c
COUNT := $(BUILD)/libexec/ranklab-count
COUNTED := $(BUILD)/lib/counted
SOURCES += $(COUNT_MAIN)

$(call objects,$(COUNT_MAIN)): LAYER_CFLAGS := $(HOST_CFLAGS)
$(COUNT): $(call objects,$(COUNT_MAIN) $(call sources,lib/launch/count))
	$(call link,-Xlinker --as-needed $(HOST_LIBS))

counted = $(patsubst %.c,$(BUILD)/counted/%.o,$1)

# The plain object stands for the source's headers. The options are fixed, so that the counts are.
# Where nothing can be counted, the rewriter gives no options and the copy is a plain one.
$(BUILD)/counted/%.o: $(BUILD)/obj/%.o $(COUNT) lib/make/count.mk
	@mkdir -p $(@D)
	@if options=$$($(COUNT) --options 2>/dev/null); then \
	    $(CC) $(OWN_CFLAGS) $(RANK_CFLAGS) -O2 -g -w -fPIC -fno-semantic-interposition \
	        -fno-optimize-sibling-calls $$options $*.c -o $@.s && \
	    $(COUNT) $@.s && $(CC) -c $@.s -o $@ && rm $@.s; else cp $< $@; fi

# Its name, its sources, and what it is linked to. It has the plain one's name, in another folder.
define counted_library
PRODUCTS += $(COUNTED)/$1.so
$(COUNTED)/$1.so: $(call counted,$2) $(MACHINE_LIBRARY) $(filter-out %/$1.so,$(COUNTED)/libranklab.so)
	$$(call link,-L$(COUNTED) $$(ON_CORE) $$(BESIDE_OR_ABOVE) -lranklab-machine $3)
endef
BESIDE_OR_ABOVE = -Wl,--disable-new-dtags '-Wl,-rpath,$$ORIGIN/..'
$(eval $(call counted_library,libranklab,$(LIBRARY_SOURCES),$$(MPI_LIBS)))
$(foreach api,$(APIS),$(eval $(call counted_library,libranklab-$(api),$(call sources,lib/reference/comm/$(api) \
    lib/runtime/stage/$(api) $(if $(filter ucp,$(api)),lib/reference/sharp)),-lranklab $$(LIBS_$(api)))))
$(foreach name,$(REFERENCES),$(eval $(call counted_library,libranklab-$(name),$(call sources,lib/reference/$(name)), \
    -lranklab $$(LIBS_$(name)) -lm)))

$(BUILD)/tests/unit: $(call objects,$(addprefix lib/runtime/machine/work/,cache.c cache_shape.c pages.c))
