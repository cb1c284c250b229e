CXX=/usr/bin/mpicxx

heat:
	$(CXX) -O2 -std=c++11 heat.cxx grid.cxx -o heat

clean:
	rm heat
