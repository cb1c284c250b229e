# `make help` lists the targets. Every path is relative, so a checkout may live anywhere.
MAKEFLAGS += --no-builtin-rules --no-builtin-variables --no-print-directory
# Several goals are meant to run one after another.
ifeq ($(MAKELEVEL)$(word 2,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# These need none of the libraries, so they must not set off their installation.
STANDALONE_GOALS := help clean starters test-fresh %-gpu
ifneq ($(filter-out $(STANDALONE_GOALS),$(or $(MAKECMDGOALS),all)),)
include build/config.mk
endif

include lib/make/build.mk
include lib/make/quality.mk
-include lib/make/gpu.mk

quote = '$(subst ','\'',$1)'

.PHONY: all watch bench clean help FORCE
all: $(PRODUCTS)
	@:

lab-%: all FORCE
	$(if $(wildcard labs/$*-*/*.cu),@sh lib/make/setup.sh cuda)
	@$(RANKLAB) lab $(if $(STAGE),--stage $(call quote,$(STAGE))) \
	    $(if $(filter-out 0,$(SOLUTION)),--solution) -- $(call quote,$*)

watch: all
	@$(RANKLAB) watch

bench: all
	@sh lib/make/setup.sh peers
	@$(RANKLAB) bench feedback
	@$(RANKLAB) bench probe
	@$(RANKLAB) bench ucp
	@$(RANKLAB) bench ofi

clean:
	rm -rf build

help:
	@echo 'make lab-N [STAGE=K] [SOLUTION=1]   check lab N up to the first stage not passed'
	@echo 'make watch                          check again whenever you save'
	@echo 'make tui                            do the course in the dashboard'
	@echo 'make demo                           watch a solved stage run, slowed down'
	@echo 'make                                build build/bin/ranklab and the library'
	@echo 'make test [PART=NAME]               all tests, or one of: $(TEST_PARTS)'
	@echo 'make lint | format | starters       for people who change ranklab itself'
	@echo 'make bench                          measure feedback time and the cost of the probe'
	@echo 'make bench-tui | screenshot         measure the dashboard; remake its picture'
	@echo 'make test-fresh | test-soak         slow proofs: a bare Debian; a loaded machine'
	@echo 'make clean                          remove build/; your work and progress stay'

build/config.mk: lib/make/configure.sh lib/make/setup.sh
	@sh lib/make/setup.sh --wanted core apis
	@sh lib/make/setup.sh core
	@sh lib/make/configure.sh
	@echo 'Building ranklab. This happens once.'
