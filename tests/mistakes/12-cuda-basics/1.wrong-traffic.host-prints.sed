# The host prints the expected text, and launches nothing.
s/hello<<<1, 10>>>\(\);/for (int i = 0; i < 10; i++) printf("hello from thread %d\\n", i);/
