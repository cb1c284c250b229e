#include "common.h"

int main(void)
{
    return drive(dns);
}
