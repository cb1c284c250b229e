// floats make N FILE: writes a test case. floats check N FILE: is it sorted, with nothing lost?
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

inline float element(long i, long n)
{
    return (float)(i * 7919 % n);
}

int main(int argc, char **argv)
{
    long n = atol(argv[2]);
    int making = strcmp(argv[1], "make") == 0;
    FILE *file = fopen(argv[3], making ? "wb" : "rb");
    for (long i = 0; i < n; i++) {
        float x = element(i, n);
        if (making) {
            fwrite(&x, sizeof x, 1, file);
        } else if (fread(&x, sizeof x, 1, file) != 1 || x != i) {
            printf("wrong at %ld\n", i);
            return 1;
        }
    }
    fclose(file);
    puts(making ? "made" : "sorted");
}
