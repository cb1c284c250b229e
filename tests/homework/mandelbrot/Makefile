MPI_HOME ?= /usr/local/openmpi-4.1.1
CXX := $(MPI_HOME)/bin/mpic++
CXXFLAGS := -std=c++14 -Ofast -flto -fopenmp -Wall -Werror -Iinclude -I$(MPI_HOME)/include -MMD -MP
LDFLAGS := -s -flto -fopenmp -pthread -L$(MPI_HOME)/lib

SOURCES := $(wildcard src/*.cpp)
OBJECTS := $(SOURCES:src/%.cpp=obj/%.o)

all: bin/mandel run

bin/mandel: $(OBJECTS)
	@mkdir -p bin
	$(CXX) $(LDFLAGS) $^ -o $@
	strip $@

obj/%.o: src/%.cpp
	@mkdir -p obj && $(CXX) $(CXXFLAGS) -c $< -o $@

run: bin/mandel
	echo 800 600 1000 | $(MPI_HOME)/bin/mpirun -np 24 bin/mandel out.pgm

-include $(OBJECTS:.o=.d)
