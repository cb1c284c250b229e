# The benchmarks' own program. The Gradescope bundle comes without its sources.
BENCH_SOURCES := $(call sources,tests/bench)
BENCH_PROGRAM := $(if $(BENCH_SOURCES),$(BUILD)/libexec/ranklab-bench)
PRODUCTS += $(BENCH_PROGRAM)

$(call objects,$(BENCH_SOURCES)): LAYER_CFLAGS := $(HOST_CFLAGS)
$(BUILD)/libexec/ranklab-bench: $(call objects,$(BENCH_SOURCES) $(REPORT_SOURCES) $(ENGINE_SOURCES) $(COMMON_SOURCES))
	$(call link,$(HOST_LIBS) -ldl -lm)

.PHONY: bench
bench: all
	@sh lib/make/setup.sh peers matmul-peers cuda
	@sh lib/make/setup.sh --wanted links
	@$(RANKLAB) bench feedback
	@$(RANKLAB) bench probe
	@$(RANKLAB) bench order
	@$(RANKLAB) bench model
	@$(RANKLAB) bench ucp
	@$(RANKLAB) bench ofi
	@$(RANKLAB) bench allreduce
	@$(RANKLAB) bench gpu
	@$(if $(STACK),echo "bench matmul is skipped: its peers need Debian's MPI.",$(RANKLAB) bench matmul)

-include $(wildcard $(patsubst %.c,$(BUILD)/obj/%.d,$(BENCH_SOURCES)))
