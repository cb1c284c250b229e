# One thread prints all ten lines.
s/printf\((.*), threadIdx\.x\)/for (unsigned i = 0; i < 10; i++) printf(\1, i)/
s/<<<1, 10>>>/<<<1, 1>>>/
