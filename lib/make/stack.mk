# Which libraries are built against, and in which tree. See docs/installing.md.
OLDEST_DIR := $(CURDIR)/.oldest
ifeq ($(STACK),)
BUILD := build
export PKG_CONFIG_PATH := $(shell PKG_CONFIG_PATH=$(call quote,$(PKG_CONFIG_PATH)) sh lib/make/loaded.sh)
else ifeq ($(STACK),conda)
BUILD := build-conda
CHOSEN_DIR := $(or $(STACK_DIR),$(shell sed -n 's/^BUILT_IN := //p' $(BUILD)/config.mk 2>/dev/null),.conda)
override STACK_DIR := $(shell realpath -ms -- $(call quote,$(patsubst ~/%,$(HOME)/%,$(CHOSEN_DIR))))
else ifeq ($(STACK),oldest) # only for `make test-oldest`
BUILD := build-oldest
override STACK_DIR := $(OLDEST_DIR)
else
$(error there is no STACK called "$(STACK)": say STACK=conda, or STACK= for this machine's libraries)
endif
ifneq ($(STACK),)
export STACK STACK_DIR
export PATH := $(STACK_DIR)/bin:$(PATH)
endif

# These need none of the libraries, so they must not set off their installation.
STANDALONE_GOALS := help clean uninstall starters test-conda test-fresh test-oldest test-vagrant test-vagrantfile %-gpu
ifneq ($(filter-out $(STANDALONE_GOALS),$(or $(MAKECMDGOALS),all)),)
include $(BUILD)/config.mk
endif

# A shell in which a module was forgotten is far likelier than a wish to rebuild, so this stops.
ifeq ($(STACK)$(if $(BUILT_WITH),built),built)
LOADED_MPI := $(shell PKG_CONFIG_PATH=$(call quote,$(PKG_CONFIG_PATH)) \
    sh lib/make/pkg-config.sh --variable=libdir ompi-c 2>/dev/null)
ifneq ($(LOADED_MPI),$(BUILT_WITH))
$(error two stacks are mixed: build/ was made with the Open MPI in $(BUILT_WITH), but this shell \
    has $(if $(LOADED_MPI),the one in $(LOADED_MPI),none). Load the first again, or run "make clean")
endif
endif

ifneq ($(and $(STACK),$(BUILT_IN),$(filter-out $(BUILT_IN),$(STACK_DIR))),)
$(BUILD)/config.mk: FORCE
endif

$(BUILD)/config.mk: $(patsubst %,lib/make/%.sh,configure setup minimums pkg-config) \
    $(if $(STACK),lib/make/conda.sh)
	@sh lib/make/setup.sh --wanted core apis archer $(if $(STACK),,c++ grading sandbox)
	@sh lib/make/setup.sh core
	@MAKE_VERSION=$(MAKE_VERSION) sh lib/make/configure.sh $(BUILD)
	@echo 'Building ranklab$(if $(STACK), as $(RANKLAB)). This happens once.'

.PHONY: stack
stack:
	@sh lib/make/setup.sh core apis archer c++ cmake cuda debug peers grading sandbox
