# The oldest libraries and tools that are supported, in a build tree of their own.
OLDEST_PARTS := unit grade $(patsubst %,cli/%.bats,ucp ucp_findings ofi ofi_findings coll matmul sharp topo out_of_memory \
    model model_fabrics)

.PHONY: test-oldest
test-oldest:
	@STACK_DIR=$(call quote,$(OLDEST_DIR)) sh lib/make/oldest.sh
	@env -u MAKEFLAGS -u MAKELEVEL $(call quote,$(OLDEST_DIR))/bin/make STACK=oldest test \
	    PART='$(or $(PART),$(OLDEST_PARTS))'
