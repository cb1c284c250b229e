CC = mpicc
CXX = mpicxx
CXXFLAGS = -O3 -march=native -lm
CFLAGS = -O3 -lm
TARGETS = hw1 floats

.PHONY: all
all: $(TARGETS)

.PHONY: clean
clean:
	rm -f $(TARGETS) $(TARGETS:=.o)
