TOP = ..
CC = g++-9
MPCC = CC
CFLAGS = -O3 -I$(TOP)/common

particles: main.o $(TOP)/common/libtimer.a
	$(MPCC) -o $@ main.o -L$(TOP)/common -ltimer

main.o: main.cpp
	$(MPCC) -c $(CFLAGS) main.cpp

$(TOP)/common/libtimer.a: $(TOP)/common/timer.cpp
	cd $(TOP)/common; $(CC) -c -O3 timer.cpp; ar rcs libtimer.a timer.o
